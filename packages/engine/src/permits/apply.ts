import type { ToolCall } from "../calls/tool-call.js";
import { topOf } from "../lineage.js";
import { journal, type Runtime } from "../runtime.js";
import { isFinal, isObjection, lifted, type Objection, type Verdict } from "../verdict.js";
import { PermitBook } from "./book.js";
import { identityOf } from "./identity.js";

/** The verdicts that remain once the user's permits are counted. A permit for once is spent if the call can then run. */
export async function applyPermits(runtime: Runtime, call: ToolCall, verdicts: Verdict[]): Promise<Verdict[]> {
  const book = new PermitBook(runtime.workspace);
  const identity = identityOf(call.use, runtime.workspace.root);

  const permits = await book.permitsFor(identity, await topOf(runtime, call.session));
  if (permits.length === 0) return verdicts;

  // The agent's earlier tries were refused alike, which is no reason to refuse the one that the user wants.
  const codes = ["LOOP_DETECTED", ...permits.flatMap((permit) => permit.codes)];
  const remaining = verdicts.map((verdict) =>
    isObjection(verdict) && !isFinal(verdict) && codes.includes(verdict.refusal.code) ? lifted(verdict) : verdict,
  );
  if (remaining.some(({ kind }) => kind === "deny")) return remaining;

  for (const { id, scope } of permits) {
    const isTaken = scope === "once" && !(await book.remove(id));
    if (isTaken) return verdicts;
  }

  await journal(runtime, call.session, { type: "allowed", agent: call.agent, message: identity.label });
  return remaining;
}

/** Remembers the call for `/idumb:allow`. */
export async function noteStopped(runtime: Runtime, call: ToolCall, heard: readonly Objection[]): Promise<void> {
  await new PermitBook(runtime.workspace).noteStopped({
    ...identityOf(call.use, runtime.workspace.root),
    session: await topOf(runtime, call.session),
    codes: heard.map(({ refusal }) => refusal.code),
    isFinal: heard.some(isFinal),
  });
}
