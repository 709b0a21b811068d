import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import type { Settings } from "@idumb/core";
import { analyzeShell, type Step, type Target } from "../shell/index.js";
import { contentsOf, expandGlob, realPathOf } from "./disk.js";
import { matchesWildcard } from "./wildcard.js";

/** Past this many paths in one call, the rest are judged as written, with no look at the disk. */
const MAX_RESOLVED = 1000;
const PATCH_HEADER = /^[ \t]*\*\*\* (Add File|Update File|Delete File|Move to):(.*)$/gm;
const PATH_ARGUMENT = /^(file_?)?(path|name)s?$|^(files?|source|destination|target|relative_path)$/i;
/** A relative path with a backslash, or with a segment that is empty, `.` or `..`. */
const UNTIDY = /\\|(^|\/)\.{0,2}(\/|$)/;
/** These act on a symbolic link itself, and take a folder's contents with them. */
const REMOVERS = /^(git )?(rm|mv|unlink|rimraf|trash)( |$)/;

/** Real, absolute folders. */
export interface Place {
  root: string;
  cwd: string;
  home: string;
}

/** A path that a call writes. Names use `/`, and are relative to the root when they lie inside it. */
export interface Written {
  /** Without `..`, but with symbolic links as they were written. */
  name: string;
  /** Where the write lands. */
  real: string;
  /** Lists what goes with it, when a folder is removed or moved. */
  contents?: (() => string[]) | undefined;
  /** The host checks this very name against its `edit` permission. */
  isSeenByHost: boolean;
}

export type Act = Omit<Step, "targets"> & { writes: Written[] };

/** A tool call as the gate sees it. */
export interface Call {
  tool: string;
  /** The shell command, for `bash`. */
  command?: string;
  acts: Act[];
}

/** Reads a tool call, resolving its paths on disk. Undefined for a tool that the gate does not cover. */
export function readCall(
  tool: string,
  args: Record<string, unknown>,
  place: Place,
  gate: Settings["gate"],
): Call | undefined {
  const text = (value: unknown): string => (typeof value === "string" ? value : "");
  const file = (path: string, isSeenByHost: boolean): Written => {
    // The host normalises a relative path, and hands an absolute one to the system as it is.
    const absolute = isAbsolute(path) ? path : resolve(place.cwd, path);
    return { name: nameOf(absolute, place), real: nameOf(realPathOf(absolute), place), isSeenByHost };
  };
  const writing = (writes: Written[], hasHiddenTargets = false): Call => {
    const act = { words: [], spellings: [], cwd: place.cwd, reason: `${tool} writes`, hasHiddenTargets, writes };
    return { tool, acts: [{ ...act, effect: "writes" }] };
  };

  if (tool === "bash") return readShell(text(args.command), { ...place, cwd: resolve(place.cwd, text(args.workdir)) });
  if (tool === "edit" || tool === "write") return writing([file(text(args.filePath), true)]);
  if (tool === "apply_patch") {
    const headers = [...text(args.patchText).matchAll(PATCH_HEADER)];
    return writing(headers.map(([, verb, path = ""]) => file(resolve(place.cwd, path.trim()), verb !== "Move to")));
  }
  if (tool === "task") return { tool, acts: [] };
  if (!gate.writingTools.some((glob) => matchesWildcard(tool.toLowerCase(), glob.toLowerCase()))) return undefined;
  const paths = Object.entries(args).flatMap(([key, value]) => (PATH_ARGUMENT.test(key) ? [value].flat() : []));
  return writing(
    paths
      .map(text)
      .filter(Boolean)
      .slice(0, MAX_RESOLVED)
      .map((path) => file(path, false)),
    true,
  );
}

function readShell(command: string, place: Place): Call {
  let budget = MAX_RESOLVED;
  const written = ({ path, isTree, isGlob }: Target, removes: boolean): Written[] =>
    (isGlob && budget-- > 0 ? expandGlob(path) : [path]).map((match) => {
      const name = nameOf(match, place);
      if (budget-- <= 0) return { name, real: name, isSeenByHost: false };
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
  const acts = analyzeShell(command, place).steps.map(({ targets, ...step }) => {
    const removes = targets.length > 0 && step.spellings.some((spelling) => REMOVERS.test(spelling));
    return { ...step, writes: targets.flatMap((target) => written(target, removes)) };
  });
  return { tool: "bash", command, acts };
}

export function nameOf(absolute: string, { root }: Pick<Place, "root">): string {
  const tail = absolute.startsWith(`${root}/`) ? absolute.slice(root.length + 1) : "";
  if (tail && !UNTIDY.test(tail)) return tail;
  const inner = relative(root, absolute);
  const isOutside = inner === ".." || inner.startsWith(`..${sep}`) || isAbsolute(inner);
  return (isOutside ? resolve(absolute) : inner || ".").replaceAll(sep, "/");
}
