import {
  always,
  byFlag,
  dryRun,
  type Entry,
  options,
  outputFlag,
  outputs,
  READS,
  type Rule,
  UNKNOWN,
  WRITES,
  writes,
} from "../rule.js";
import { isUnseen, unseen } from "../text.js";

const remove: Rule = (args) => {
  const { operands, has } = options(args);
  if (!has("-r -R --recursive*")) return writes("removes files", { paths: operands });
  return writes("removes folders", { trees: operands, ...(has("-f --force*") && { kind: "destructive" }) });
};

/** Without the disk, a destination may be a file or a folder, so both readings are targets. */
export const transfer =
  (mode: "copy" | "move" | "link", valued = ""): Rule =>
  (args) => {
    const { operands, has, values } = options(args, `-t --target-directory -S --suffix ${valued}`);
    const [folder] = values("-t --target-directory*");
    const destination = folder ?? (mode === "link" && operands.length === 1 ? "." : operands.pop());
    if (destination === undefined) return WRITES;
    const isFolder = folder !== undefined || operands.length > 1 || /(^|\/)\.{0,2}$/.test(destination);
    const inside = operands.map((source) => {
      const name = source.split("/").findLast(Boolean) ?? "";
      return `${destination}/${isUnseen(source) ? unseen(name) : name}`;
    });
    const isTree = mode === "move" || (mode === "copy" && has("-r -R -a --recursive* --archive*"));
    const isExact = has("-T --no-target-directory");
    const created = isExact ? [destination] : inside;
    const paths = isFolder || isExact ? [] : [destination];
    if (!isTree) return writes(mode === "link" ? "creates links" : "copies files", { paths: [...paths, ...created] });
    return writes(mode === "move" ? "moves files" : "copies folders", {
      paths,
      trees: mode === "move" ? [...operands, ...created] : created,
    });
  };

const changes =
  (valued: string): Rule =>
  (args) =>
    writes("creates, changes or removes files", { paths: options(args, valued).operands });

const permissions: Rule = (args) => {
  const { operands, has } = options(args.map((arg) => (/^-[rwxXst]+$/.test(arg) ? `a${arg}` : arg)));
  const files = operands.slice(has("--reference") ? 0 : 1);
  return writes("changes permissions", has("-R --recursive*") ? { trees: files } : { paths: files });
};

const rsync: Rule = (args) => {
  const { operands, has } = options(args, "-e --rsh --exclude --include -f --filter --exclude-from --files-from");
  const destination = operands.pop() ?? "";
  const trees = [
    ...(/^[^/]*:/.test(destination) ? [] : [destination]),
    ...(has("--remove-source-files") ? operands : []),
  ];
  return writes("copies files", { trees });
};

const tar: Rule = ([first = "", ...rest]) => {
  const { has, values } = options([first.startsWith("-") ? first : `-${first}`, ...rest], "-f --file -C --directory");
  if (
    has(
      "-I -F --use-compress-program* --to-command* --checkpoint-action --info-script --rsh-command --index-file --remove-files",
    )
  )
    return UNKNOWN;
  if (has("-c -r -u -A --create --append --update --delete")) return outputs(values("-f --file"));
  if (has("-t --list -d --diff -O --to-stdout")) return READS;
  return writes("extracts files", { paths: values("-C --directory"), isHidden: true });
};

const compress: Rule = (args) => {
  const { operands, has } = options(args, "-S --suffix");
  if (!has("-o") && (operands.length === 0 || has("-c --stdout -l --list -t --test"))) return READS;
  return writes("replaces files", { paths: operands, isHidden: true });
};

export const FILES: Entry[] = [
  {
    names: `ls dir cat tac head tail wc stat du df pwd realpath readlink basename dirname cmp diff diff3 zcat bzcat xzcat zgrep zipinfo
      md5sum md5 sha1sum sha256sum sha512sum shasum b2sum cksum od hexdump strings eza exa lsd locate lsattr getfacl nm objdump readelf tokei sha224sum sha384sum zless javap otool pkg-config`,
    rule: always(READS),
    reads: ["ls -la", "diff a b"],
    writes: ["ls > out"],
  },
  { names: "file", rule: byFlag({ "-C --compile": WRITES }, READS), reads: ["file a"], writes: ["file -C -m a"] },
  {
    names: "tree less more",
    rule: outputFlag("-o -O --log-file --LOG-FILE"),
    reads: ["tree -L 2"],
    writes: ["tree -o out"],
  },
  { names: "bat", rule: byFlag({ "--pager": UNKNOWN }, READS), reads: ["bat a"], unknown: ["bat --pager x a"] },
  { names: "rm", rule: remove, reads: ["rm --help"], writes: ["rm a", "rm -rf a"] },
  { names: "cp", rule: transfer("copy"), writes: ["cp a b"] },
  { names: "mv", rule: transfer("move"), writes: ["mv a b"] },
  { names: "ln link", rule: transfer("link"), writes: ["ln -s a b"] },
  {
    names: "install",
    rule: byFlag({ "-d": changes("-m -o -g") }, transfer("copy", "-m -o -g --mode")),
    writes: ["install -m 755 a b"],
  },
  { names: "touch", rule: changes("-d -r -t --date --reference"), writes: ["touch a"] },
  { names: "mkdir rmdir mkfifo unlink", rule: changes("-m --mode"), writes: ["mkdir -p a"] },
  { names: "truncate shred", rule: changes("-s -r -n --size"), writes: ["truncate -s 0 a"] },
  { names: "trash rimraf", rule: (args) => remove(["-r", ...args]), writes: ["npx rimraf dist"] },
  { names: "chmod chown chgrp", rule: permissions, writes: ["chmod -x a"] },
  {
    names: "tee sponge",
    rule: (args) => outputs(options(args).operands),
    reads: ["ls | tee /dev/stderr"],
    writes: ["tee -a a"],
  },
  {
    names: "dd",
    rule: (args) => outputs(args.filter((arg) => arg.startsWith("of=")).map((arg) => arg.slice(3))),
    reads: ["dd if=a"],
    writes: ["dd if=a of=b"],
  },
  {
    names: "patch",
    rule: byFlag({ "-o --output*": WRITES }, dryRun("--dry-run", WRITES)),
    reads: ["patch --dry-run -p1"],
    writes: ["patch -p1 < a.diff"],
  },
  {
    names: "rsync scp",
    rule: byFlag(
      { "-e --rsh --rsync-path --log-file --write-batch": rsync },
      dryRun("-n --dry-run", rsync, "-f -i -o"),
    ),
    reads: ["rsync -an a b"],
    writes: ["rsync -a a/ b"],
  },
  { names: "tar", rule: tar, reads: ["tar tzf a.tgz"], writes: ["tar xf a.tar", "tar -czf a.tgz src"] },
  {
    names: "gzip gunzip bzip2 bunzip2 xz unxz zstd",
    rule: compress,
    reads: ["gzip -dc a.gz"],
    writes: ["gzip -S.txt a", "gzip a"],
  },
  {
    names: "unzip",
    rule: byFlag({ "-l -p -t -v -Z": READS }, WRITES, "-d -P"),
    reads: ["unzip -l a.zip"],
    writes: ["unzip -Ptop a.zip", "unzip a.zip"],
  },
  {
    names: "mktemp",
    rule: (args) => ({
      ...WRITES,
      isIncidental: /^( -d| -t [\w.-]+| --suffix[= ][\w.]+| \/tmp\/[\w.-]+)*$/.test(["", ...args].join(" ")),
    }),
    writes: ["mktemp -d"],
  },
  {
    names: "zip split csplit cpio rename convert magick",
    rule: always(WRITES),
    writes: ["split a"],
  },
];
