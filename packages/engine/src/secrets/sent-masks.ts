import { digest, type SecretSpan, type Store, type Workspace } from "@idumb/core";
import * as z from "zod";

const sentMaskSchema = z.looseObject({
  /** Names one text of the conversation. */
  key: z.string(),
  /** Of that text. By this it is known in a fork, which gives it another key. */
  digest: z.string(),
  spans: z.array(z.looseObject({ start: z.number(), end: z.number(), name: z.string() })),
});
const fileSchema = z.looseObject({ masks: z.array(sentMaskSchema) });

export interface SentMask {
  key: string;
  digest: string;
  spans: SecretSpan[];
}

const MAX_FORKS = 20;

/** Where the requests of a session had masks that the host's history lacks. The file holds no values. */
function storeOf(workspace: Workspace, session: string): Store<{ masks: SentMask[] }> {
  // This refuses an id that is no folder's name.
  workspace.session(session);

  const format = { version: 1, schema: fileSchema, empty: () => ({ masks: [] }) };
  return workspace.storage.store<{ masks: SentMask[] }>(`.idumb/sessions/${session}/masks.json`, format);
}

/** A session's own masks, and those of the sessions that it was forked from. */
export async function readSentMasks(workspace: Workspace, session: string): Promise<SentMask[]> {
  const masks: SentMask[] = [];
  let id: string | undefined = session;

  for (let forks = 0; id !== undefined && forks < MAX_FORKS; forks++) {
    masks.push(...(await storeOf(workspace, id).read()).masks);
    id = (await workspace.session(id).record.read()).forkedFrom;
  }
  return masks;
}

export async function addSentMasks(workspace: Workspace, session: string, added: readonly SentMask[]): Promise<void> {
  await storeOf(workspace, session).update((old) => ({ ...old, masks: [...old.masks, ...added] }));
}

/** The masks that this very text has had, which hold even if its secret is no longer in any file. */
export function spansOfText(masks: readonly SentMask[], text: string): SecretSpan[] | undefined {
  if (masks.length === 0) return undefined;

  const wanted = digest(text);
  return masks.find((mask) => mask.digest === wanted)?.spans;
}
