import { isAbsolute, resolve } from "node:path";
import type { FileWrite, ToolUse } from "@idumb/core";

const PATCH_HEADER = /^[ \t]*\*\*\* (Add File|Update File|Delete File|Move to):(.*)$/gm;
const TOOLS_THAT_INSTRUCT = ["skill", "question", "todowrite"];

type Named = Pick<ToolUse, "tool" | "input">;

/** A model's arguments reach the hooks unchecked, so anything but text counts as none. */
export function textOf(value: unknown): string {
  return typeof value === "string" ? value : "";
}

/** OpenCode normalises a relative path, and hands an absolute one to the system as it is. */
export function absolutePath(cwd: string, path: string): string {
  return isAbsolute(path) ? path : resolve(cwd, path);
}

/** The files that a patch adds, changes, deletes or moves onto. `expand` reads a path as the host does. */
export function filesInPatch(cwd: string, patch: string, expand = (path: string): string => path): FileWrite[] {
  const headers = [...patch.matchAll(PATCH_HEADER)];

  return headers.map(({ 0: header, 1: verb, 2: path = "", index }, position) => {
    const next = headers[position + 1];
    const body = patch.slice(index + header.length, next?.index);
    const file = { path: resolve(cwd, expand(path.trim())), isSeenByHost: verb !== "Move to" };

    if (verb === "Delete File" || next?.[1] === "Move to") return { ...file, content: "" };
    if (verb === "Add File") return { ...file, content: linesMarked("+", body) };

    const hunks = body.split(/^@@.*/m).map((hunk) => ({ from: linesMarked(" -", hunk), to: linesMarked(" +", hunk) }));
    const edits = hunks.filter(({ from, to }) => from !== to);
    return verb === "Move to" && edits.length === 0 ? file : { ...file, edits };
  });
}

/** A patch's lines that begin with one of these marks, without it. */
function linesMarked(marks: string, text: string): string {
  const lines = text.split(/\r?\n/).filter((line) => line !== "" && marks.includes(line.charAt(0)));
  return lines.map((line) => line.slice(1)).join("\n");
}

/** What `write` or `edit` does to a file. An edit with nothing to look for writes the whole file. */
export function fileWriteOf({ tool, input }: Named, path: string): FileWrite {
  const file = { path, isSeenByHost: true };
  if (tool === "write") return { ...file, content: textOf(input.content) };

  const from = textOf(input.oldString);
  const to = textOf(input.newString);
  return from === ""
    ? { ...file, content: to }
    : { ...file, edits: [{ from, to, isEverywhere: input.replaceAll === true }] };
}

export function readingOf(named: Named, path: string): ToolUse {
  const offset = Number(named.input.offset) || undefined;
  const limit = Number(named.input.limit) || undefined;
  return { ...named, kind: "read", paths: [path], offset, limit };
}

/** The tools that both versions of OpenCode name alike, and all that iDumb does not know. */
export function commonToolUse(named: Named, cwd: string): ToolUse {
  const { tool, input } = named;

  if (tool === "grep" || tool === "glob") {
    return { ...named, kind: "search", pattern: textOf(input.pattern), paths: [resolve(cwd, textOf(input.path))] };
  }
  return { ...named, kind: "other", holdsInstructions: TOOLS_THAT_INSTRUCT.includes(tool) };
}
