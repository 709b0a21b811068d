import { posix } from "node:path";
import { nameMatcher } from "../../../shell/rehearsal/names.js";
import type { Position } from "../../../shell/rehearsal/world.js";
import { options } from "../../../shell/rule.js";
import { shown } from "../../../shell/text.js";
import type { Program, Programs, Scene } from "../scene.js";

interface Extraction {
  program: "tar" | "unzip";
  archive: string | undefined;
  folder: string;
  /** The members that are asked for. None stands for all. */
  wanted: string[];
  /** The name that a member gets. */
  rename: (member: string) => string;
}

/** An archive that is not on the disk yet cannot be listed, and is taken to replace nothing. */
function extract({ program, archive, folder, wanted, rename }: Extraction, at: Position, scene: Scene): void {
  const path = archive === undefined ? undefined : scene.opened(archive, at);
  const destination = scene.opened(folder, at);
  if (path === undefined || destination === undefined) return;
  if (!scene.disk.stats(path)?.isFile() || scene.disk.list(destination).size === 0) return;

  const args = [program === "tar" ? "-tf" : "-Z1", path];
  const members = scene.setting.questions.ask({ program, args, cwd: scene.setting.place.root })?.split(/\r?\n/) ?? [];
  const tests = wanted.map((name) => shown(name).replace(/\/$/, "")).flatMap((name) => [name, `${name}/*`]);
  const matchers = tests.map((pattern) => nameMatcher(pattern));

  for (const member of members) {
    if (member.endsWith("/") || (matchers.length > 0 && !matchers.some((matches) => matches(member)))) continue;

    const target = scene.disk.locate(posix.join(destination, rename(member)));
    if (scene.disk.kind(target) === "file") scene.replace(target);
  }
}

const tar: Program = ({ args: [first = "", ...rest], at }, scene) => {
  const valued = "-f --file -C --directory --strip-components --exclude -T -X -I";

  // In the old style, the values follow the letters in their order.
  const letters = first.startsWith("-") ? undefined : [...first];
  const leading = letters?.flatMap((letter) =>
    "fCTXI".includes(letter) ? [`-${letter}`, rest.shift() ?? ""] : `-${letter}`,
  );
  const { operands, has, values } = options([...(leading ?? [first]), ...rest], valued);
  const [archive] = values("-f --file");
  const folder = values("-C --directory").at(-1) ?? ".";

  if (has("-c --create") && archive !== undefined && archive !== "-") scene.overwrite(archive, at);
  if (has("--remove-files")) {
    for (const word of operands) scene.remove(word.startsWith("/") ? word : `${folder}/${word}`, at, true);
  }

  if (has("-x --extract --get") && !has("-k --keep-old-files --skip-old-files -O --to-stdout --backup")) {
    const stripped = Number(values("--strip-components*")[0] ?? 0);
    const rename = (member: string): string => member.split("/").slice(stripped).join("/");
    extract({ program: "tar", archive, folder, wanted: operands, rename }, at, scene);
  }
  return undefined;
};

/** Without `-o` it asks before it replaces a file, and nobody answers. */
const unzip: Program = ({ args, at }, scene) => {
  const { operands, has, values } = options(args, "-d -P -x");
  if (!has("-o") || has("-l -p -t -v -Z -n")) return undefined;

  const [archive, ...wanted] = operands;
  const rename = (member: string): string => (has("-j") ? posix.basename(member) : member);
  extract({ program: "unzip", archive, folder: values("-d")[0] ?? ".", wanted, rename }, at, scene);
  return undefined;
};

const zip: Program = ({ args, at }, scene) => {
  const { operands, has } = options(args, "-x -i -P -b");

  for (const word of has("-m --move") ? operands.slice(1) : []) scene.remove(word, at, has("-r --recurse-paths"));
  return undefined;
};

/** A compressed file holds all that the plain one did. Only with `-f` is another file written over. */
const decompress: Program = ({ name, args, at }, scene) => {
  const { operands, has } = options(args, "-S");
  const unpacks = name.includes("un") || has("-d --decompress");
  if (!unpacks || !has("-f --force") || has("-c --stdout -t -l")) return undefined;

  for (const word of operands.flatMap((operand) => scene.glob(operand, at))) {
    const plain = word.replace(/\.(gz|bz2|xz|zst)$/, "");
    if (plain !== word) scene.overwrite(plain, at);
  }
  return undefined;
};

export const ARCHIVERS: Programs = {
  "tar bsdtar": tar,
  "gzip gunzip bzip2 bunzip2 xz unxz zstd unzstd": decompress,
  unzip,
  zip,
};
