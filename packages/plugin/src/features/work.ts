import { ChangeTracker, type FileChange } from "@idumb/core";
import type { Call } from "@idumb/enforcement";
import type { Feature, ToolCall } from "../feature.js";
import type { ToolResult } from "../host/types.js";
import type { Runtime } from "../runtime.js";

/** What one tool call did. */
export interface Deed {
  changes: FileChange[];
  /** Set for a test or a build. `exit` is null when it was stopped. */
  check?: { command: string; isMasked: boolean; exit: number | null } | undefined;
}

/** Finds out which files a call changed. That costs a `git status`, so it is done only when a feature asks. */
export class WorkWatch implements Feature {
  readonly name = "change tracking";
  private readonly tracker: ChangeTracker;
  private readonly open = new Map<ToolCall, Promise<void> | undefined>();

  constructor(private readonly runtime: Runtime) {
    this.tracker = new ChangeTracker(runtime.workspace.root);
  }

  beforeTool(call: ToolCall): Promise<void> | undefined {
    const acts = call.read()?.acts.filter(({ effect }) => effect !== "reads");
    return acts?.length ? this.begin(call, acts) : undefined;
  }

  afterTool(call: ToolCall, result: ToolResult): Promise<void> | undefined {
    const exit = result.metadata?.exit;
    return this.close(call, typeof exit === "number" ? exit : null);
  }

  onToolError(call: ToolCall): Promise<void> | undefined {
    return this.close(call, undefined);
  }

  /** Accounts for the calls that these sessions left open. */
  async flush(sessions: readonly string[]): Promise<void> {
    await Promise.all(
      [...this.open.keys()].map((call) => sessions.includes(call.session.id) && this.close(call, null)),
    );
  }

  private async begin(call: ToolCall, acts: Call["acts"]): Promise<void> {
    if ((await this.runtime.features.each("wantsDeed", call)).length === 0) return;
    const paths = acts.flatMap(({ writes }) => writes.map(({ real }) => real)).filter((path) => !path.startsWith("/"));
    const isExact = call.tool !== "bash" && acts.every(({ hasHiddenTargets }) => !hasHiddenTargets);
    this.open.set(call, undefined);
    await this.tracker.begin({ id: keyOf(call), owner: call.session.id, paths, isExact });
  }

  /** `exit` is undefined for a call that never ran. */
  private close(call: ToolCall, exit: number | null | undefined): Promise<void> | undefined {
    if (!this.open.has(call)) return undefined;
    const closing = this.open.get(call) ?? this.report(call, exit).finally(() => this.open.delete(call));
    this.open.set(call, closing);
    return closing;
  }

  private async report(call: ToolCall, exit: number | null | undefined): Promise<void> {
    const check = exit === undefined ? undefined : checkIn(call);
    const deed = { changes: await this.tracker.end(keyOf(call)), check: check && { ...check, exit: exit ?? null } };
    await this.runtime.features.each("onDeed", call, deed);
  }
}

/** The call's command, if it runs a test or a build, and whether a later step hides that one's exit code. */
export function checkIn(call: ToolCall): { command: string; isMasked: boolean } | undefined {
  const { command, acts = [] } = call.read() ?? {};
  if (!command) return undefined;
  const { workflow, errors } = call.settings;
  const configured = [workflow.checkCommand, errors.command].flatMap((check) => check || []);
  if (configured.includes(command.trim())) return { command, isMasked: false };
  const at = acts.findLastIndex(
    ({ kind, spellings }) =>
      kind === "check" || spellings.some((one) => configured.some((check) => `${one} `.startsWith(`${check} `))),
  );
  const isFollowed = acts.slice(at + 1).some(({ words }) => words.length > 0);
  return at < 0
    ? undefined
    : { command, isMasked: isFollowed && /[|;\n]/.test(command) && !command.includes("pipefail") };
}

function keyOf({ session, id }: ToolCall): string {
  return `${session.id} ${id}`;
}
