import type { Act } from "../../gate/call.js";
import { readInvocation } from "../../safety/git/invocation.js";
import { options } from "../../shell/rule.js";
import { list } from "../../shell/text.js";

/** What one step reads. A program that only lists, measures or uses a file does not count as reading it. */
export interface Reading {
  /** As written, so they may be globs. */
  paths: string[];
  /** Paths from the top of the repository, as in `git show HEAD:path`. */
  fromRoot?: string[];
  /** It prints only parts of its files. A wildcard of its own may then pass over a private one. */
  isSearch?: boolean;
  /** It also goes through files that it does not name. */
  isSweeping?: boolean;
  /** Its output does not say which file a line is from. */
  omitsNames?: boolean;
}

type Reader = (args: string[]) => Reading;

const NOTHING: Reading = { paths: [] };
const EXCLUDES = "--exclude --exclude-dir --include --ignore --ignore-dir";
const NAMES_ONLY = "--stat --numstat --shortstat --name-only --name-status --summary --raw --quiet --no-patch -s";

const printer =
  (valued = ""): Reader =>
  (args) => ({ paths: options(args, valued).operands });

/** The first operand is a script, unless an option gives one. */
const scripted =
  (scriptFlags: string, valued = ""): Reader =>
  (args) => {
    const { operands, has } = options(args, `${scriptFlags} ${valued}`);
    return { paths: operands.slice(has(scriptFlags) ? 0 : 1) };
  };

/** The last operand is where the others go. */
const copier =
  (targetFlags: string): Reader =>
  (args) => {
    const { operands, has } = options(args, `${targetFlags} ${EXCLUDES}`);
    return { paths: has(targetFlags) ? operands : operands.slice(0, -1) };
  };

const searcher =
  (valued: string, namelessFlags: string, isAlwaysRecursive = false): Reader =>
  (args) => {
    const { operands, has, values } = options(args, `-e -f --regexp --file -A -B -C -m ${EXCLUDES} ${valued}`);
    if (has("--files")) return NOTHING;

    const paths = operands.slice(has("-e -f --regexp --file") ? 0 : 1);
    const isRecursive = isAlwaysRecursive || has("-r -R --recursive --dereference-recursive -d --directories");
    const isSweeping = isRecursive || paths.some((path) => /[*?[]/.test(path));

    return { paths: [...paths, ...values("-f --file")], isSearch: true, isSweeping, omitsNames: has(namelessFlags) };
  };

const diff: Reader = (args) => {
  const { operands, has } = options(args, `-x -I -U -L --label ${EXCLUDES}`);
  return has("-q --brief") ? NOTHING : { paths: operands, isSweeping: true };
};

const sed: Reader = (args) =>
  options(args, "-e -f").has("-i --in-place") ? NOTHING : scripted("-e -f --expression --file")(args);

const archiver: Reader = (args) => {
  const end = args.indexOf("-x");
  return printer(EXCLUDES)(end < 0 ? args : args.slice(0, end));
};

/** curl sends the file that follows `@`, and the one of `-T`. */
const curl: Reader = (args) => ({
  paths: [
    ...args.flatMap((arg) => /^(?:[\w-]*=|-d)?@(.+)|^file:\/\/(.+)/.exec(arg)?.slice(1).filter(Boolean) ?? []),
    ...options(args, "-T --upload-file").values("-T --upload-file"),
  ],
});

const TABLE: Record<string, Reader> = {
  [`cat tac nl head tail less more most bat batcat view vi vim nvim nano ed ex strings xxd od hexdump hd base64 base32
    rev fold fmt pr column expand unexpand paste join comm look zcat bzcat xzcat zless iconv pdftotext sqlite3 source .
    get-content gc`]: printer(),
  "sort shuf": printer("-o --output -k -t"),
  cut: printer("-d -f -c -b"),
  uniq: (args) => ({ paths: options(args, "-f -s -w").operands.slice(0, 1) }),
  "sed gsed": sed,
  "awk gawk mawk": scripted("-f", "-F -v"),
  "jq yq": scripted("-f --from-file"),
  "cp mv ln install": copier("-t --target-directory"),
  "rsync copy-item": copier(""),
  scp: (args) => ({ paths: options(args, "-i -F -o -P").operands.slice(0, -1) }),
  "tar zip 7z gzip": archiver,
  "diff sdiff colordiff": diff,
  "grep egrep fgrep ggrep zgrep": searcher("-d", "-h --no-filename"),
  rg: searcher("-g --glob --iglob -t -T --type --type-not -r --replace -j -M", "-I --no-filename", true),
  "ag ack": searcher("-G -g", "-h --nofilename --no-filename", true),
  dd: (args) => ({ paths: args.flatMap((arg) => (arg.startsWith("if=") ? arg.slice(3) : [])) }),
  openssl: (args) => ({ paths: options(args, "-in").values("-in") }),
  xargs: (args) => ({ paths: options(args, "-a --arg-file").values("-a --arg-file") }),
  curl,
};

const READERS = new Map(Object.entries(TABLE).flatMap(([names, read]) => list(names).map((name) => [name, read])));

function readingOfGit(subcommand: string, args: string[]): Reading {
  if (subcommand === "grep") return searcher("", "-h", true)(args);
  if (subcommand === "blame" || subcommand === "annotate") return printer("-L")(args);
  if (!/^(show|cat-file|diff(-\w+)?|log|whatchanged|stash|format-patch)$/.test(subcommand)) return NOTHING;

  const { operands, has, values } = options(args, "-S -G -L -n -m --grep --author --message");
  const fromRoot: string[] = [];
  const paths = values("-L").map((range) => range.slice(range.lastIndexOf(":") + 1));

  for (const operand of operands) {
    // `:!x` and `:(exclude)x` are pathspecs, and `:0:x` is a stage of the index.
    const path = /^(?::\d|[^:]*):([^!^(].*)$/.exec(operand)?.[1];
    if (path !== undefined) (/^\.\.?\//.test(path) ? paths : fromRoot).push(path);
  }

  const isPatchByDefault = /^(show|diff|format-patch)$/.test(subcommand) && !has(NAMES_ONLY);
  const isStashing = subcommand === "stash" && !/^(show|list)$/.test(operands[0] ?? "");
  const showsPatch = !isStashing && (isPatchByDefault || has("-p --patch -U --unified"));
  if (!showsPatch) return { paths, fromRoot };

  const pathspecs = operands.filter((operand) => !operand.includes(":"));
  const omitsNames = has("--word-diff --color-words");
  return { paths: [...paths, ...pathspecs], fromRoot, isSearch: true, isSweeping: true, omitsNames };
}

export function readingOf(act: Act): Reading {
  const git = readInvocation(act);
  if (git) return readingOfGit(git.subcommand, git.args);

  const [program = "", ...args] = act.words;
  const reading = READERS.get(program)?.(args) ?? NOTHING;

  // `xargs`, `find -exec` and substitutions hand over files that the line does not show.
  const hasUnseenPath = reading.paths.some((path) => /[$`]|\{\}/.test(path));
  return hasUnseenPath ? { ...reading, isSweeping: true, omitsNames: true } : reading;
}
