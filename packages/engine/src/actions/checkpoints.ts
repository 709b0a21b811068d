import { type Checkpoint, excerpt, IdumbError, maskSecrets, stampsAt, type Workspace } from "@idumb/core";
import { asTyped, type Context, type Outcome, type Timeline } from "./context.js";
import { clockTime } from "./log/time.js";

const MAX_CHECKPOINTS = 50;

/** One message has one checkpoint, under its latest label. */
export async function addCheckpoint(
  workspace: Workspace,
  session: string,
  message: string,
  label: string,
): Promise<Checkpoint> {
  const { checkpoints = [] } = await workspace.session(session).record.update((record) => {
    const { checkpoints: earlier = [] } = record;
    const last = earlier.at(-1);
    const number = (last?.number ?? 0) + (last?.message === message ? 0 : 1);
    const added = { number, label: excerpt(maskSecrets(label), 120), message, ...stampsAt(new Date()) };
    return {
      ...record,
      checkpoints: [...earlier.filter((one) => one.number !== number), added].slice(-MAX_CHECKPOINTS),
    };
  });
  return checkpoints.at(-1) as Checkpoint;
}

export async function saveCheckpoint(context: Context, label = "Saved on request"): Promise<Outcome> {
  const checkpoint = await timelineOf(context).mark(label);
  if (!checkpoint) throw new IdumbError("refused", "There is nothing to save yet. Send a message first.");
  return {
    text: `Saved checkpoint ${checkpoint.number}. To return: /idumb:rewind ${checkpoint.number}`,
    data: checkpoint,
  };
}

export async function listCheckpoints(context: Context): Promise<Outcome> {
  const checkpoints = await checkpointsOf(context);
  const lines = checkpoints.map(({ number, createdAt, label }) => `${number}  ${clockTime(createdAt)}  ${label}`);
  const last = checkpoints.at(-1);
  const hint = last
    ? `Return to one: ${asTyped(context, `rewind ${last.number}`)}`
    : `No checkpoints yet. Save one: ${asTyped(context, "rewind save")}`;
  return { text: [...lines, hint].join("\n"), data: checkpoints };
}

export async function rewind(context: Context, number: number, isConversationOnly: boolean): Promise<Outcome> {
  const checkpoint = (await checkpointsOf(context)).find((one) => one.number === number);
  if (!checkpoint)
    throw new IdumbError("refused", `There is no checkpoint ${number}.\n${(await listCheckpoints(context)).text}`);
  const text = await timelineOf(context).rewind(checkpoint, isConversationOnly);
  await context.workspace.session(context.lineage.at(-1)).record.update((record) => ({
    ...record,
    checkpoints: record.checkpoints?.filter((one) => one.number <= number),
  }));
  await context.workspace.note(context.lineage.at(-1), {
    type: "rewind",
    message: `Returned to checkpoint ${number}: ${checkpoint.label}`,
  });
  return { text, data: checkpoint };
}

async function checkpointsOf({ workspace, lineage }: Context): Promise<Checkpoint[]> {
  return (await workspace.session(lineage.at(-1)).record.read()).checkpoints ?? [];
}

function timelineOf({ timeline }: Context): Timeline {
  if (!timeline) throw new IdumbError("usage", "Checkpoints belong to a session. Use /idumb:rewind in OpenCode.");
  return timeline;
}
