import { anchorBlock, anchorChange, asSent, checkpointOf, inForce, type Listed, withStaleness } from "@idumb/anchors";
import { type Addition, digest, type FrozenBlock, type SentAnchor } from "@idumb/core";
import { type Style, stylePrompt } from "@idumb/styles";
import { overBudgetWarning } from "../actions/anchors.js";
import { tasksLeftInProgress } from "../actions/tasks/reminder.js";
import { lineageOf, parentOf } from "../lineage.js";
import { anchorsOf, type Runtime, stateOf } from "../runtime.js";
import { contextOf } from "../session-context.js";
import { notSentByHost } from "./host-instructions.js";
import type { Request } from "./request.js";
import { summaryOf } from "./session-summary.js";

/** After a compaction this share of the budget is the user's words', even when anchors could fill it. */
const WORDS_SHARE = 1 / 3;

/**
 * iDumb's one addition to the system prompt: the anchors, the style and the task in progress. Changing it costs the
 * provider's whole cache, so it is written anew only with another agent, summary or style. Until then, a change of
 * the anchors follows the newest message.
 */
export async function blockFor(runtime: Runtime, request: Request, style: Style | undefined): Promise<FrozenBlock> {
  const { workspace, faults } = runtime;
  const { session, agent, compaction } = request;
  const state = stateOf(runtime, session);

  const styleText = style ? stylePrompt(style) : "";
  const key = digest(JSON.stringify([agent, compaction?.id, styleText]));
  const anchors = await anchorsNow(runtime, request);

  const { record } = workspace.session(session);
  const known = state.block ?? (await faults.attempt("anchors", () => record.read()))?.frozen;
  const block =
    known?.key === key
      ? withChanges(known, request, anchors)
      : await writeBlock(runtime, request, key, anchors, styleText);

  state.block = block;
  if (block !== known) {
    const modifiedAt = new Date().toISOString();
    faults.inBackground("anchors", () => record.update((old) => ({ ...old, frozen: block, modifiedAt })));
  }
  return block;
}

interface AnchorsNow {
  holding: Listed[];
  /** False when a file could not be read, so that more anchors may hold. */
  isComplete: boolean;
  /** Those that the budget has room for, and their text. */
  shown: Listed[];
  text: string;
  /** Characters left for the user's own words. */
  wordsBudget: number;
}

async function anchorsNow(runtime: Runtime, { session, compaction }: Request): Promise<AnchorsNow> {
  const { anchors, staleness } = runtime.workspace.settings;
  const lineage = await lineageOf(runtime, session);

  const now = new Date();
  let isComplete = true;
  const stored = await anchorsOf(runtime, lineage, () => {
    isComplete = false;
  });
  const holding = inForce(stored).map((anchor) => withStaleness(anchor, now, staleness.hours));
  const toSend = await notSentByHost(runtime, holding);

  const hasWords = compaction !== undefined && lineage.length === 1;
  const reserved = hasWords ? Math.floor(anchors.budgetChars * WORDS_SHARE) : 0;
  const { text, shown, isOverBudget } = anchorBlock(toSend, anchors.budgetChars - reserved);
  if (isOverBudget && text.length > anchors.budgetChars) runtime.faults.warn(overBudgetWarning(anchors.budgetChars));

  return { holding, isComplete, shown, text, wordsBudget: Math.max(reserved, anchors.budgetChars - text.length) };
}

async function writeBlock(
  runtime: Runtime,
  { session, compaction }: Request,
  key: string,
  anchors: AnchorsNow,
  styleText: string,
): Promise<FrozenBlock> {
  const tasks = await runtime.faults.attempt("tasks", async () => {
    const isSubagent = await parentOf(runtime, session);
    return isSubagent ? "" : tasksLeftInProgress(await contextOf(runtime, session, "tool"));
  });
  const checkpoint = compaction?.lacksCheckpoint
    ? await runtime.faults.attempt("compaction", async () => checkpointOf(await summaryOf(runtime, session)))
    : undefined;

  return {
    key,
    text: [anchors.text, styleText, tasks].filter(Boolean).join("\n\n"),
    wordsBudget: anchors.wordsBudget,
    sharedNotes: [],
    anchors: anchors.shown.map(asSent),
    checkpoint,
  };
}

/** The block, with one more change if the model's anchors are out of date. It is the same object if they are not. */
function withChanges(
  block: FrozenBlock,
  { messageIds }: Request,
  { holding, isComplete, shown }: AnchorsNow,
): FrozenBlock {
  // A change whose message was undone has not been heard, and is made again.
  const heard = (block.changes ?? []).filter(({ after }) => messageIds.includes(after));
  const sent = anchorsSent(block, heard);

  // An anchor whose file cannot be read was not unpinned, so it is left out of the comparison.
  const readable = new Set(holding.map((anchor) => asSent(anchor).digest));
  const compared = isComplete ? sent : sent.filter((anchor) => readable.has(anchor.digest));
  const change = anchorChange(compared, holding, shown);

  const newest = messageIds.at(-1);
  if (!change || newest === undefined) return block;
  return { ...block, changes: [...heard, { after: newest, ...change }] };
}

function anchorsSent(block: FrozenBlock, changes: readonly Addition[]): SentAnchor[] {
  let sent = block.anchors ?? [];

  for (const { pinned = [], lifted = [] } of changes) {
    sent = [...sent.filter((anchor) => !lifted.includes(anchor.digest)), ...pinned];
  }
  return sent;
}
