import { pastedSpans } from "@idumb/anchors";
import { type Cut, excerpt, IdumbError, plural } from "@idumb/core";
import { applyCuts, type Finding, type Item, overloadOf, planPruning } from "@idumb/enforcement";
import type { ChatRequest, Feature } from "../../feature.js";
import { isTyped } from "../../host/messages.js";
import { slot } from "../../host/sessions.js";
import { usedTokens } from "../../host/tokens.js";
import type { Message, Part } from "../../host/types.js";
import type { Runtime } from "../../runtime.js";
import { raise } from "./raise.js";

/** Looking for a batch reads the whole conversation, so it waits until the context has grown by this share. */
const RETRY_GROWTH = 0.02;

type Batch = { finding: Finding; isFirst: boolean };

const tried = slot(() => ({ tokens: 0 }));

/** Under overload, replaces old output in the outgoing request. Stored history is never changed. */
export function pruning(runtime: Runtime): Feature {
  const { workspace } = runtime;

  function dueBatch(request: ChatRequest): Batch | undefined {
    const { session } = request;
    const [used, usable] = [contextSize(request), session.usableTokens];
    const finding = usable ? overloadOf(used, usable) : undefined;
    const attempt = session.get(tried);
    if (!finding || finding.severity < workspace.settings.thresholds.overload) attempt.tokens = 0;
    else if (used >= attempt.tokens + usable * RETRY_GROWTH) {
      const isFirst = attempt.tokens === 0;
      attempt.tokens = used;
      return { finding, isFirst };
    }
    return undefined;
  }

  async function prune({ session, messages }: ChatRequest, made: Cut[], { finding, isFirst }: Batch): Promise<Cut[]> {
    const items = itemsOf(messages);
    const fresh = planPruning(items, made, messages.filter(({ info }) => info.role === "user").length);
    const note = isFirst || fresh.length > 0 ? await raise(runtime, session.id, finding) : undefined;
    const visible = new Set(messages.flatMap(({ parts }) => parts.map(({ id }) => id)));
    const cuts = [...made.filter(({ id }) => visible.has(id)), ...fresh, ...(note ? noteAtEnd(messages, note) : [])];
    await workspace.session(session.id).record.update((record) => ({ ...record, cuts }));
    const saved = fresh.reduce((sum, { start, end, stub }) => sum + end - start - stub.length, 0);
    if (saved > 0)
      await runtime.note(session.id, {
        type: "pruning",
        message: `Pruned ${plural(fresh.length, "output")}, ${plural(saved, "character")}`,
      });
    return cuts;
  }

  return {
    name: "pruning",

    async onRequest(request) {
      const { cuts: made = [] } = await workspace.session(request.session.id).record.read();
      const batch = dueBatch(request);
      const cuts = batch ? await prune(request, made, batch) : made;
      if (cuts.length === 0) return;
      const byPart = new Map<string, Cut[]>();
      for (const cut of cuts) byPart.set(cut.id, [...(byPart.get(cut.id) ?? []), cut]);
      for (const { parts } of request.messages) {
        for (const [at, part] of parts.entries()) {
          const own = byPart.get(part.id);
          if (own) parts[at] = withText(part, applyCuts(textOf(part), own));
        }
      }
    },
  };
}

/** The whole of what a stub stands for, from the host's history. */
export async function recall({ client }: Runtime, session: string, id: string): Promise<string> {
  const part = (await client.messages(session)).flatMap(({ parts }) => parts).find((one) => one.id === id.trim());
  if (!part)
    throw new IdumbError("refused", `This session has no output "${excerpt(id, 60)}". Use the id in the stub.`);
  return textOf(part);
}

/** What a compaction keeps of the latest turns still carries its old counts, so those count as nothing. */
function contextSize({ messages, compaction }: ChatRequest): number {
  const last = messages.findLast(({ info }) => info.role === "assistant" && usedTokens(info) > 0)?.info;
  const summary = compaction?.summary.info;
  return last && last.summary !== true && (!summary || last.time.created > summary.time.created) ? usedTokens(last) : 0;
}

function itemsOf(messages: readonly Message[]): Item[] {
  let turn = 0;
  return messages.flatMap(({ info, parts }, step) => {
    if (info.role === "user") turn++;
    return parts.flatMap((part): Item[] => {
      const { id, tool, state } = part;
      const text = textOf(part);
      if (info.role === "user")
        return isTyped(part) ? [{ id, text, turn, step, kind: "user", pasted: pastedSpans(text) }] : [];
      // The host has already emptied an output that it marks as compacted.
      if (!tool || !state || !text || state.time?.compacted) return [];
      const isFailure = state.status === "error" || (tool === "bash" && state.metadata?.exit !== 0);
      return [{ id, text, turn, step, kind: "tool", tool, args: state.input, isFailure }];
    });
  });
}

/** A cut of nothing at the end of the newest part, which no earlier request has held. */
function noteAtEnd(messages: readonly Message[], note: string): Cut[] {
  const part = messages
    .at(-1)
    ?.parts.findLast((one) => (one.state || one.type === "text") && !one.ignored && textOf(one));
  const end = part ? textOf(part).length : 0;
  return part ? [{ id: part.id, start: end, end, stub: `\n\n${note}` }] : [];
}

function textOf({ text, state }: Part): string {
  return (state ? (state.status === "error" ? state.error : state.output) : text) ?? "";
}

function withText(part: Part, text: string): Part {
  const { state } = part;
  return state
    ? { ...part, state: { ...state, [state.status === "error" ? "error" : "output"]: text } }
    : { ...part, text };
}
