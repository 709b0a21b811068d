import { readFileSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { nameOf, type Place } from "../../gate/call.js";
import type { Step } from "../../shell/index.js";
import { isTemporaryPath } from "./disposable.js";
import type { Start } from "./invocation.js";

/** A larger script goes unread. */
const MAX_SCRIPT_BYTES = 256 * 1024;

export type Started = Pick<Step, "words" | "spellings" | "cwd" | "input" | "inputFile" | "environment">;

function readScript(path: string): string | undefined {
  try {
    const stat = statSync(path);
    return stat.isFile() && stat.size <= MAX_SCRIPT_BYTES ? new TextDecoder().decode(readFileSync(path)) : undefined;
  } catch {
    return undefined;
  }
}

/** The classifier keeps only a program's base name, which for the package `@railway/cli` says nothing. */
function programOf({ words: [name = ""], spellings }: Started): Pick<Start, "program" | "isByPath"> {
  const firstWords = spellings.map((spelling) => spelling.split(" ", 1)[0] ?? "");
  const path = firstWords.find((word) => word.endsWith(`/${name}`)) ?? "";
  const scope = /^@([\w-]+)\/cli$/.exec(path)?.[1];

  return {
    program: scope ?? name.replace(/(?<=^python|^php)[\d.]+$/, ""),
    isByPath: /^[^@]/.test(path) && !/^\/(usr|opt|s?bin)\/|node_modules\//.test(path),
  };
}

/** `place` is undefined for a step whose files are not on this disk. */
export function startOf(step: Started, place: Place | undefined, outer?: Start): Start {
  const { cwd, inputFile } = step;
  const read = (path: string): string | undefined => (place && cwd ? readScript(resolve(cwd, path)) : undefined);

  const isTemporary = (written: string): boolean => {
    if (/^[$`]/.test(written) || cwd === undefined) return isTemporaryPath(written);

    // A project or a home folder that lies in a temporary folder is not temporary.
    const path = /^(\/|[a-z]:)/i.test(written) ? written : `${cwd}/${written}`;
    const isInside = (root: string): boolean => !/^(\/|[a-z]:)/i.test(nameOf(path, { root }));
    return isTemporaryPath(path) && !(place && [place.root, place.home].some(isInside));
  };

  return {
    ...programOf(step),
    args: step.words.slice(1),
    isRemote: outer?.isRemote ?? false,
    environment: step.environment ?? {},
    input: () => step.input ?? (inputFile === undefined ? outer?.input() : read(inputFile)),
    read,
    isTemporary,
  };
}
