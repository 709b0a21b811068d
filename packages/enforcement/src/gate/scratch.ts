// Scratch files: what a role that plans may write in a temporary folder, and may not run afterwards.

import { existsSync, lstatSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, isAbsolute, join, relative, resolve } from "node:path";
import { isWithin } from "@idumb/core";
import { options } from "../shell/rule.js";
import type { Act, Place, Written } from "./call.js";
import { attempt, realPathOf } from "./disk.js";

const SYSTEM_TEMPORARY = process.platform === "win32" ? [] : ["/tmp", "/var/tmp", "/dev/shm"];

/** These write their targets and nothing else. `ln` and the unpackers are left out, since they make links. */
const PLAIN_WRITER = /^(tee|sponge|touch|mkdir|rmdir|rm|cp|mv|sort|uniq|sed|curl)$/;
const HAS_OUTPUT_OPTION = /^(git (diff|show|log|archive|clone)|go build) /;
/** Any other option of `cp` or `mv` may make a link, or put a file where no target shows. */
const PLAIN_COPY_OPTION = /^(-[rRafpvnL]+|--(recursive|force|verbose)?)$/;

/** The options and variables that tell a check where to put things, and not what to run. */
const NAMES_AN_OUTPUT = /out|report|junit|cache|target|te?mp|log|cover|cov\b|profile|result|buildinfo|^-o$/i;
/** The same, for an option whose value is the next word. A switch such as `--no-cov` must not count. */
const TAKES_AN_OUTPUT =
  /^(-o|--?(basetemp|junit-?xml|coverprofile|(target|cache|out|output)-?(dir|file|location)|output))$/i;
/** These decide which settings or modules even a reading program loads. */
const LOADS_CODE = /^(HOME|XDG_CONFIG_HOME|GIT_DIR|PYTHON(PATH|HOME|STARTUP|USERBASE)|NODE_PATH)$/;

let realFolders: string[] | undefined;

function temporaryFolders(): string[] {
  realFolders ??= [tmpdir(), ...SYSTEM_TEMPORARY].map((folder) => realPathOf(folder));
  return realFolders;
}

/** Whether a real path lies in a temporary folder, and apart from the project, the home folder and any repository. */
function isTemporary(path: string, { root, home }: Place): boolean {
  if (!isAbsolute(path) || isWithin(root, path)) return false;

  const folder = temporaryFolders().find((candidate) => isWithin(candidate, path));
  if (folder === undefined) return false;
  if (relative(folder, path) === "") return true;

  const realHome = realPathOf(home);
  const isInHome = isWithin(folder, realHome) && isWithin(realHome, path);
  if (isInHome || isWithin(path, root) || isWithin(path, realHome)) return false;

  for (let above = resolve(path); above.length > folder.length; above = dirname(above)) {
    if (basename(above) === ".git" || existsSync(join(above, ".git"))) return false;
  }
  return true;
}

const isTemporaryFolder = (path: string): boolean => temporaryFolders().includes(resolve(path));

/** A copy of a folder, a clone or a move may bring links along that the disk does not show yet. */
function bringsLinks({ words: [program, ...args] }: Act): boolean {
  return (
    program === "mv" ||
    (program === "git" && args.includes("clone")) ||
    (program === "cp" && options(args).has("-r -R -a --recursive"))
  );
}

function isPlainWriter({ words: [program, ...args], spellings }: Act): boolean {
  if (program === undefined) return true;

  const flags = args.filter((arg) => arg.startsWith("-"));
  if (program === "cp" || program === "mv") return flags.every((flag) => PLAIN_COPY_OPTION.test(flag));

  if (program === "wget") return flags.every((flag) => /^(-q|-q?O|--quiet)$/.test(flag));

  return PLAIN_WRITER.test(program) || spellings.some((spelling) => HAS_OUTPUT_OPTION.test(spelling));
}

/** The targets without the folder that a copy or a move only puts things into. */
function changedPaths({ words: [program, ...args], writes, cwd }: Act, place: Place): Written[] {
  const mergesFolders = args.some((arg) => /(^|\/)\.\/?$/.test(arg) && arg !== args.at(-1));
  if ((program !== "cp" && program !== "mv") || mergesFolders) return writes;

  const destination = resolve(cwd ?? place.cwd, args.at(-1) ?? "");
  if (!attempt(() => statSync(destination).isDirectory())) return writes;

  return writes.filter(({ real }) => real !== realPathOf(destination));
}

/** Whether a write to a real path stays there, as far as the disk shows. */
function staysInPlace(path: string, act: Act): boolean {
  const stat = attempt(() => lstatSync(path));
  if (!stat) return true;

  // A folder that is copied over may hold links, and a file with a second name may be the project's.
  return stat.isDirectory() ? !bringsLinks(act) : stat.isFile() && stat.nlink === 1;
}

/** Whether a step of a command line writes only scratch files. `acts` are all the steps of that line. */
export function writesOnlyScratch(act: Act, acts: readonly Act[], place: Place): boolean {
  const { words, spellings, cwd } = act;
  if (act.hasHiddenTargets || !isPlainWriter(act)) return false;

  // Should the `cd` have failed, a relative path would land in the project.
  if (act.isCwdAssumed && (cwd === undefined || !isWithin(place.root, cwd))) return false;

  // Where `a/..` leads depends on what `a` will be by then.
  if (spellings.some((spelling) => /[^./]\/+(\.\/+)*\.\.(\/| |$)/.test(spelling))) return false;

  // Other programs keep their files there too.
  const [program = "", ...args] = words;
  const folderOf = (arg: string): string => realPathOf(resolve(cwd ?? place.cwd, dirname(arg)));
  const takesAll = (arg: string): boolean => /^\.?\*/.test(basename(arg)) && isTemporaryFolder(folderOf(arg));
  if (/^(rm|rmdir|mv)$/.test(program) && args.some(takesAll)) return false;

  const earlier = acts.slice(0, acts.indexOf(act)).filter(bringsLinks);
  const brought = earlier.flatMap((other) => changedPaths(other, place).map(({ real }) => real));
  const removesWhole = program === "rm" && !args.some((arg) => /\/\.?$/.test(arg));

  const isScratch = ({ real, isResolved }: Written): boolean => {
    if (isResolved === false || !isTemporary(real, place)) return false;
    if (isTemporaryFolder(real)) return program === "mkdir";

    const mayCrossLink = brought.some((path) => isWithin(path, real) && !(removesWhole && path === real));
    return !mayCrossLink && staysInPlace(real, act);
  };

  const paths = changedPaths(act, place);
  return paths.length > 0 && paths.every(isScratch);
}

/** Whether a step that a role could otherwise take would run code from a temporary folder. */
export function runsScratch({ words, spellings, kind, cwd, environment = {} }: Act, place: Place): boolean {
  const isScratch = (path: string): boolean => isTemporary(realPathOf(resolve(cwd ?? place.cwd, path)), place);
  const namesScratch = (text: string): boolean =>
    text.split(/[=:,]/).some((part) => part.includes("/") && isScratch(part));

  const programs = spellings.map((spelling) => spelling.split(" ", 1)[0] ?? "");
  if (words.length > 0 && programs.some((program) => !program.includes("=") && namesScratch(program))) return true;

  const isCheck = kind === "check";
  const loads = (name: string): boolean =>
    isCheck ? name !== "HOME" && !NAMES_AN_OUTPUT.test(name) : LOADS_CODE.test(name);
  if (Object.entries(environment).some(([name, value]) => loads(name) && namesScratch(value))) return true;

  // Python imports from the folder that it runs in.
  const runsHere = isCheck || (kind === "inline" && /^python/.test(words[0] ?? ""));
  if (runsHere && cwd !== undefined && isScratch(cwd)) return true;

  const isOutput = (word: string, at: number): boolean => {
    const [name = ""] = word.split(/[=/]/, 1);
    return word.startsWith("-") ? NAMES_AN_OUTPUT.test(name) : TAKES_AN_OUTPUT.test(words[at - 1] ?? "");
  };
  return isCheck && words.some((word, at) => !isOutput(word, at) && namesScratch(word.replace(/^-\w(?=\/)/, "")));
}
