import { type Checkpoint, excerpt, IdumbError, maskSecrets, stampsAt, type Workspace } from "@idumb/core";
import { asTyped, type Context, type Outcome, type Timeline } from "./context.js";
import { clockTime } from "./log/time.js";

const MAX_CHECKPOINTS = 50;

/** Records a checkpoint at a message. If the latest one is at that message already, it only gets the new label. */
export async function addCheckpoint(
  workspace: Workspace,
  session: string,
  message: string,
  label: string,
): Promise<Checkpoint> {
  const { checkpoints = [] } = await workspace.session(session).record.update((record) => {
    const { checkpoints: earlier = [] } = record;
    const last = earlier.at(-1);
    const number = last?.message === message ? last.number : (last?.number ?? 0) + 1;

    const added = { number, label: excerpt(maskSecrets(label), 120), message, ...stampsAt(new Date()) };
    const others = earlier.filter((checkpoint) => checkpoint.number !== number);
    return { ...record, checkpoints: [...others, added].slice(-MAX_CHECKPOINTS) };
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
  const { workspace, lineage } = context;
  const top = lineage.at(-1);

  const checkpoints = await checkpointsOf(context);
  const checkpoint = checkpoints.find((candidate) => candidate.number === number);
  if (!checkpoint) {
    const known = await listCheckpoints(context);
    throw new IdumbError("refused", `There is no checkpoint ${number}.\n${known.text}`);
  }

  const text = await timelineOf(context).rewind(checkpoint, isConversationOnly);

  // The later checkpoints point at messages that are gone.
  await workspace.session(top).record.update((record) => ({
    ...record,
    checkpoints: record.checkpoints?.filter((kept) => kept.number <= number),
  }));
  await workspace.note(top, { type: "rewind", message: `Returned to checkpoint ${number}: ${checkpoint.label}` });

  return { text, data: checkpoint };
}

async function checkpointsOf({ workspace, lineage }: Context): Promise<Checkpoint[]> {
  const record = await workspace.session(lineage.at(-1)).record.read();

  return record.checkpoints ?? [];
}

function timelineOf({ timeline }: Context): Timeline {
  if (!timeline) throw new IdumbError("usage", "Checkpoints belong to a session. Use /idumb:rewind in OpenCode.");

  return timeline;
}
