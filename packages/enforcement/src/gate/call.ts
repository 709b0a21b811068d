import { posix } from "node:path";
import type { FileWrite, Settings, ToolUse } from "@idumb/core";
import {
  analyzeShell,
  isWindowsFolder,
  pathsFor,
  type ShellPlace,
  type Step,
  type Target,
  windowsPath,
} from "../shell/index.js";
import { contentsOf, expandGlob, realPathOf } from "./disk.js";
import { matchesWildcard } from "./wildcard.js";

/** Past this many paths in one call, the rest are judged as written, with no look at the disk. */
const MAX_RESOLVED = 1000;
/** The names that tools commonly give to an argument that holds a path. */
export const PATH_ARGUMENT = /^(file_?)?(path|name)s?$|^(files?|source|destination|target|relative_path)$/i;
/** These act on a symbolic link itself, and take a folder's contents with them. */
const REMOVERS = /^(git )?(rm|mv|unlink|rimraf|trash)( |$)/;

/** Real, absolute folders, as their system spells them. */
export interface Place {
  root: string;
  cwd: string;
  home: string;
  /** The disk takes `A` and `a` for one name. On Windows it always does. */
  ignoresCase?: boolean | undefined;
  /** The user's own iDumb folder, with their global anchors, under each name that leads to it or to them. */
  personalPaths?: readonly string[] | undefined;
}

/** A path that a call writes. Names use `/`, and are relative to the root when they lie inside it. */
export interface Written {
  /** Without `..`, but with symbolic links as they were written. */
  name: string;
  /** Where the write lands. */
  real: string;
  /** False when the call has too many paths, and `real` is only the name. */
  isResolved?: boolean;
  /** Lists what goes with it, when a folder is removed or moved. */
  contents?: (() => string[]) | undefined;
  /** The host checks this very name against its `edit` permission. */
  isSeenByHost: boolean;
}

export type Act = Omit<Step, "targets"> & { writes: Written[] };

/** A tool call as the gate sees it. */
export interface Call {
  tool: string;
  /** The command line, when the call runs one. */
  command?: string;
  /** The call hands work to a subagent. */
  isDelegation?: boolean;
  acts: Act[];
}

/** Reads a tool call, resolving its paths on disk. Undefined for a tool that the gate does not cover. */
export function readToolUse(
  use: ToolUse,
  place: Place,
  gate: Pick<Settings["gate"], "writingTools">,
): Call | undefined {
  const { tool } = use;

  if (use.kind === "shell") return readShell(tool, use.command, shellPlaceOf(use, place));
  if (use.kind === "write") return readWrites(tool, use.changes, place, { hasHiddenTargets: false });
  if (use.kind === "delegate") return { tool, isDelegation: true, acts: [] };

  // The user's word counts for any other tool, even one that the host takes for a read.
  const isWritingTool = gate.writingTools.some((glob) => matchesWildcard(tool.toLowerCase(), glob.toLowerCase()));
  return isWritingTool ? readWrites(tool, guessWrites(use), place, { hasHiddenTargets: true }) : undefined;
}

/** Where a command line starts, and in which shell. */
export function shellPlaceOf({ cwd, shell }: Extract<ToolUse, { kind: "shell" }>, place: Place): Place & ShellPlace {
  return { ...place, shell, cwd: pathsFor(place.root).resolve(absolutePath(cwd, place)) };
}

/** The paths among the arguments of a tool that iDumb does not know. */
function guessWrites({ input }: ToolUse): FileWrite[] {
  return Object.entries(input)
    .flatMap(([key, value]) => (PATH_ARGUMENT.test(key) ? [value].flat() : []))
    .filter((path): path is string => typeof path === "string" && path !== "")
    .slice(0, MAX_RESOLVED)
    .map((path) => ({ path, isSeenByHost: false }));
}

function readWrites(
  tool: string,
  changes: readonly FileWrite[],
  place: Place,
  { hasHiddenTargets }: Pick<Act, "hasHiddenTargets">,
): Call {
  const writes = changes.map(({ path, isSeenByHost }): Written => {
    const absolute = absolutePath(path, place);
    return { name: nameOf(absolute, place), real: nameOf(realPathOf(absolute), place), isSeenByHost };
  });

  const reason = `${tool} writes`;
  const act: Act = { words: [], spellings: [], cwd: place.cwd, effect: "writes", reason, hasHiddenTargets, writes };
  return { tool, acts: [act] };
}

function absolutePath(path: string, { root, cwd }: Place): string {
  if (isWindowsFolder(root)) return windowsPath(path, cwd) ?? path;

  // An absolute path is not normalised, because the system follows a link before the `..` that comes after it.
  return posix.isAbsolute(path) ? path : posix.resolve(cwd, path);
}

export function readShell(tool: string, command: string, place: Place & ShellPlace): Call {
  const { basename, dirname, join } = pathsFor(place.root);
  const nocase = ignoresCase(place);

  let budget = MAX_RESOLVED;
  const written = ({ path, isTree, isGlob, isDeepGlob }: Target, removes: boolean): Written[] =>
    (isGlob && budget-- > 0 ? expandGlob(path, { isDeepGlob, nocase }) : [path]).map((match) => {
      const name = nameOf(match, place);
      if (budget-- <= 0) return { name, real: name, isResolved: false, isSeenByHost: false };
      const keepsLink = removes && !match.endsWith("/");
      const real = keepsLink ? join(realPathOf(dirname(match)), basename(match)) : realPathOf(match);
      const contents = (): string[] => contentsOf(real).map((inner) => nameOf(inner, place));
      return {
        name,
        real: nameOf(real, place),
        isSeenByHost: false,
        contents: removes && isTree ? contents : undefined,
      };
    });
  const acts = analyzeShell(command, { ...place, temporaryFolder: process.env.TMPDIR }).steps.map(
    ({ targets, ...step }) => {
      const removes = targets.length > 0 && step.spellings.some((spelling) => REMOVERS.test(spelling));
      return { ...step, writes: targets.flatMap((target) => written(target, removes)) };
    },
  );
  return { tool, command, acts };
}

export function ignoresCase(place: Place): boolean {
  return place.ignoresCase === true || isWindowsFolder(place.root);
}

/** A path with `/` between its parts, relative to the root when it lies inside it. */
export function nameOf(absolute: string, { root }: Pick<Place, "root">): string {
  const { isAbsolute, relative, resolve, sep } = pathsFor(root);

  const inner = relative(root, absolute);
  const isOutside = inner === ".." || inner.startsWith(`..${sep}`) || isAbsolute(inner);
  return (isOutside ? resolve(absolute) : inner || ".").replaceAll(sep, "/");
}
