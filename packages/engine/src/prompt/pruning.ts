import { pastedSpans } from "@idumb/anchors";
import { applyMasks, type Cut, excerpt, IdumbError, plural } from "@idumb/core";
import { applyCuts, type ConversationItem, type Finding, overloadOf, planCuts } from "@idumb/enforcement";
import type { Message } from "../conversation.js";
import { journal, type Runtime, stateOf } from "../runtime.js";
import { readSentMasks, spansOfText } from "../secrets/sent-masks.js";
import { raise } from "../signals/raise.js";
import type { Request, RequestChanges } from "./request.js";

/** Looking for a batch reads the whole conversation, so it waits until the context has grown by this share. */
const RETRY_GROWTH = 0.02;

/** Under overload, replaces old output in the outgoing request. The host's history is never changed. */
export async function prune(
  runtime: Runtime,
  request: Request,
): Promise<Pick<RequestChanges, "replacements" | "additions">> {
  const { record } = runtime.workspace.session(request.session);

  const overload = dueOverload(runtime, request);
  if (overload) await makeBatch(runtime, request, overload.finding, overload.isFirst);

  const { cuts = [], additions = [] } = await record.read();
  return { replacements: cuts.length > 0 ? applyAll(request.messages(), cuts) : new Map(), additions };
}

/** The whole of what a stub stands for, from the host's history. */
export async function recall({ host, workspace }: Runtime, session: string, id: string): Promise<string> {
  const parts = (await host.history(session)).flatMap((message) => message.parts);
  const part = parts.find((one) => one.id === id.trim());
  if (part) return applyMasks(part.text, spansOfText(await readSentMasks(workspace, session), part.text) ?? []);

  throw new IdumbError("refused", `This session has no output "${excerpt(id, 60)}". Use the id in the stub.`);
}

function dueOverload(runtime: Runtime, request: Request): { finding: Finding; isFirst: boolean } | undefined {
  const { usedTokens, usableTokens } = request;
  const state = stateOf(runtime, request.session);

  const finding = overloadOf(usedTokens, usableTokens);
  if (!finding || finding.severity < runtime.workspace.settings.thresholds.overload) {
    state.prunedAtTokens = 0;
    return undefined;
  }
  if (usedTokens < state.prunedAtTokens + usableTokens * RETRY_GROWTH) return undefined;

  const isFirst = state.prunedAtTokens === 0;
  state.prunedAtTokens = usedTokens;
  return { finding, isFirst };
}

/** Stores the next batch of cuts, and the note that tells the model of it. */
async function makeBatch(runtime: Runtime, request: Request, finding: Finding, isFirst: boolean): Promise<void> {
  const { session, messageIds } = request;
  const { record } = runtime.workspace.session(session);
  const { cuts: made = [], additions: told = [] } = await record.read();

  const messages = request.messages();
  const turns = messages.filter(({ role }) => role === "user").length;
  const fresh = planCuts(itemsOf(messages), made, turns);
  const note = isFirst || fresh.length > 0 ? await raise(runtime, session, finding) : undefined;

  const visibleParts = new Set(messages.flatMap(({ parts }) => parts.map(({ id }) => id)));
  const cuts = [...made.filter(({ id }) => visibleParts.has(id)), ...fresh];
  const additions = told.filter(({ after }) => messageIds.includes(after));
  if (note) additions.push({ after: messageIds.at(-1) ?? "", text: note });
  await record.update((old) => ({ ...old, cuts, additions }));

  const saved = fresh.reduce((sum, { start, end, stub }) => sum + end - start - stub.length, 0);
  const message = `Pruned ${plural(fresh.length, "output")}, ${plural(saved, "character")}`;
  if (saved > 0) await journal(runtime, session, { type: "pruning", message });
}

function itemsOf(messages: readonly Message[]): ConversationItem[] {
  const items: ConversationItem[] = [];
  let turn = 0;

  for (const [step, { role, parts }] of messages.entries()) {
    if (role === "user") turn++;

    for (const part of parts) {
      const common = { id: part.id, text: part.text, turn, step };
      if (part.kind === "typed") items.push({ ...common, kind: "user", pasted: pastedSpans(part.text) });
      if (part.kind === "result") items.push({ ...common, kind: "tool", use: part.use, isFailure: part.isFailure });
    }
  }
  return items;
}

function applyAll(messages: readonly Message[], cuts: readonly Cut[]): Map<string, string> {
  const cutsByPart = new Map<string, Cut[]>();
  for (const cut of cuts) cutsByPart.set(cut.id, [...(cutsByPart.get(cut.id) ?? []), cut]);

  const replacements = new Map<string, string>();
  for (const { id, text } of messages.flatMap(({ parts }) => parts)) {
    const own = cutsByPart.get(id);
    if (own) replacements.set(id, applyCuts(text, own));
  }
  return replacements;
}
