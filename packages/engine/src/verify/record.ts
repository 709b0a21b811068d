// What a session has run and changed, as the review of a reply needs it.

import { isAbsolute } from "node:path";
import { isSourceFile, type RecordedCall, SessionChanges, type ToolUse } from "@idumb/core";
import { readToolUse } from "@idumb/enforcement";
import { placeOf } from "../guards/facts.js";
import type { Runtime } from "../runtime.js";

const MESSAGES_SEARCHED = 60;

/** The session's changes to source within the project, and whether it changed only other files. */
export async function sourceChangesOf(
  { workspace }: Runtime,
  session: string,
  which: "certain" | "all",
): Promise<{ changes: RecordedCall[]; isDocsOnly: boolean }> {
  const calls = await new SessionChanges(workspace.storage, session).read();
  const isSource = ({ path }: { path: string }): boolean => !isAbsolute(path) && isSourceFile(path);

  const own = filesAsTheAgentWroteThem(calls);
  const changes = calls.map((call) => ({
    ...call,
    files: call.files.filter((file) => isSource(file) && (which === "all" || file.isCertain || own.has(file.path))),
  }));
  return { changes, isDocsOnly: calls.length > 0 && !calls.some(({ files }) => files.some(isSource)) };
}

/** These hold a text that the agent wrote, whatever took it away and brought it back, such as `git stash`. */
function filesAsTheAgentWroteThem(calls: readonly RecordedCall[]): Set<string> {
  const changes = calls.flatMap(({ files }) => files);
  const written = new Set(changes.filter(({ isCertain }) => isCertain).map(({ path, after }) => `${after} ${path}`));
  const latest = new Map(changes.map(({ path, after }) => [path, after]));

  return new Set([...latest].filter(([path, after]) => written.has(`${after} ${path}`)).map(([path]) => path));
}

/** The session's latest tool calls, each with the time of the message that made it. */
export async function recentCallsOf(
  { host }: Runtime,
  session: string,
): Promise<{ use: ToolUse; isFailure: boolean; at: number }[]> {
  const messages = await host.history(session, MESSAGES_SEARCHED);

  return messages.flatMap(({ parts, at = 0 }) =>
    parts.flatMap((part) => (part.kind === "result" ? { ...part, at } : [])),
  );
}

/** The programs that a call runs and whose work iDumb does not know, or the name of another plugin's tool. */
export function unknownWorkOf({ workspace, directory }: Runtime, use: ToolUse): string {
  if (use.kind === "other") return use.tool;
  if (use.kind !== "shell") return "";

  const acts = readToolUse(use, placeOf(workspace.root, directory), workspace.settings.gate)?.acts ?? [];
  const opaque = acts.filter(({ effect }) => effect === "unknown");
  return opaque.flatMap(({ spellings }) => spellings).join("\n");
}
