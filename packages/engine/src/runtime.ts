import { AnchorBook, type AnchorsByScope } from "@idumb/anchors";
import { type Code, excerpt, type Refusal, type ToolUse, type Workspace } from "@idumb/core";
import { callLabel } from "./calls/label.js";
import type { Faults } from "./faults.js";
import type { Host } from "./host.js";
import type { Memory } from "./memory.js";
import type { Project } from "./project.js";
import type { SessionState } from "./session-state.js";
import type { Toasts } from "./toasts.js";

/** What every entry of the engine works with, while a host has one folder open. */
export interface Runtime extends Project {
  /** The folder in which the host works. It is the project's root, or lies under it. */
  directory: string;
  host: Host;
  memory: Memory;
  faults: Faults;
  toasts: Toasts;
}

export function stateOf({ memory }: Runtime, session: string): SessionState {
  return memory.sessions.get(session);
}

/** Appends to a session's journal. Never rejects. */
export async function journal(
  runtime: Runtime,
  session: string,
  entry: Parameters<Workspace["note"]>[1],
): Promise<void> {
  await runtime.faults.attempt("the journal", () => runtime.workspace.note(session, entry));
}

/** Tells the user and the journal of a refusal. The caller tells the model. */
export async function announce(
  runtime: Runtime,
  refusal: Refusal,
  session: string,
  agent?: string,
  use?: ToolUse,
): Promise<void> {
  const { code, reason } = refusal;
  const command = use && callLabel(runtime.workspace, use);

  runtime.host.notify(`${code}: ${excerpt(reason, 300)}`, "warning");
  await journal(runtime, session, { type: "refusal", code, agent, command, message: reason });
}

/** Puts a finding on the record of the session, from where it reaches the turn's receipt and the report. */
export function recordWarning(runtime: Runtime, session: string, code: Code, message: string): Promise<void> {
  return journal(runtime, session, { type: "warning", code, message });
}

/** The anchors that a session sees. A file that cannot be read is reported, and costs only its own anchors. */
export async function anchorsOf(
  { workspace, faults }: Runtime,
  lineage: readonly string[],
  onUnreadable?: () => void,
): Promise<AnchorsByScope> {
  const book = new AnchorBook(workspace, lineage);

  // A file that cannot be read is reported below, and one that cannot be written when the prompt is stored.
  await book.watchProjectFile().catch(() => {});

  return book.byScope((error) => {
    faults.report("anchors", error);
    onUnreadable?.();
  });
}
