import { readFile, stat } from "node:fs/promises";
import { basename } from "node:path";
import type { ToolUse } from "@idumb/core";
import { decodeText, excerpt, type FileWrite, maskFor, masksIn, type ProjectSecrets, Refusal } from "@idumb/core";
import type { Call } from "@idumb/enforcement";
import { TOOLS } from "../tools/index.js";
import { stringsIn } from "./strings.js";

/** By mask, the value that is to take its place in a call's arguments. */
export type RealValues = Record<string, string>;

const MAX_FILE_BYTES = 8 * 1024 * 1024;
const PROSE = /\.(mdx?|rst|adoc)$/i;

/**
 * Keeps a mask from being written as if it were the value. An edit may carry the masks of its own file's secrets, and
 * gets the values back. Any other call that could write one is refused. Undefined for a call with nothing to mend.
 */
export async function unmaskCall(
  secrets: ProjectSecrets,
  use: ToolUse,
  call: Call | undefined,
): Promise<RealValues | Refusal | undefined> {
  const [mask] = stringsIn(use.kind === "shell" ? use.command : use.input).flatMap(masksIn);
  if (mask === undefined || !secrets.isEnabled) return undefined;

  if (use.kind === "write") return valuesForEdits(secrets, use.changes, mask);
  if (!couldWrite(use, call)) return undefined;

  return new Refusal(
    "SECRET_HIDDEN",
    `${mask} is a mask and not the value, so this call could put it in the value's place.`,
    "Refer to the secret by its variable or its file. To add a line to a file, append only that line, or use the edit tool.",
  );
}

function couldWrite(use: ToolUse, call: Call | undefined): boolean {
  if (use.kind === "shell") return call?.acts.some(({ effect }) => effect !== "reads") ?? true;

  return use.kind === "other" && !use.holdsInstructions && !TOOLS.some(({ name }) => name === use.tool);
}

async function valuesForEdits(
  secrets: ProjectSecrets,
  changes: readonly FileWrite[],
  anyMask: string,
): Promise<RealValues | Refusal> {
  const values: RealValues = {};
  secrets.mention(changes.map(({ path }) => path));
  secrets.look("near");

  for (const { path, content, edits } of changes) {
    const held = await valuesIn(secrets, path);
    const isQuoting = PROSE.test(path) && !secrets.kindOf(path);

    for (const mask of stringsIn([content, edits]).flatMap(masksIn)) {
      const [value = isQuoting ? mask : undefined, another] = held.get(mask) ?? [];

      // The files of one patch share its text, so a mask has to mean the same in all of them.
      const isClear = value !== undefined && another === undefined && (values[mask] ?? value) === value;
      if (!isClear) return unclearMask(mask, path);
      values[mask] = value;
    }
  }

  // A patch that also moves its file does not show its edits here.
  const unseen = changes.find(({ content, edits }) => content === undefined && edits === undefined);
  return unseen ? unclearMask(anyMask, unseen.path) : values;
}

/** By mask, all that it stands for in a file. A mask that the file really has stands for itself. */
async function valuesIn(secrets: ProjectSecrets, path: string): Promise<Map<string, Set<string>>> {
  const stats = await stat(path).catch(() => undefined);
  const text = stats?.isFile() && stats.size <= MAX_FILE_BYTES ? decodeText(await readFile(path)) : "";
  const held = new Map(masksIn(text).map((mask) => [mask, new Set([mask])]));

  for (const { start, end, name } of await secrets.find(text)) {
    const mask = maskFor(name);
    held.set(mask, (held.get(mask) ?? new Set<string>()).add(text.slice(start, end)));
  }
  return held;
}

function unclearMask(mask: string, path: string): Refusal {
  return new Refusal(
    "SECRET_HIDDEN",
    `${mask} is a mask, and stands for no single value in ${excerpt(basename(path), 100)}, so the value would be lost.`,
    "Edit only the text around the mask. To copy a secret to another file, use a command that does not spell it out.",
  );
}
