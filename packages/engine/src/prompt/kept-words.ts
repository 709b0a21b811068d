import { proseOf } from "@idumb/anchors";
import { maskSecrets, type Store, type Workspace } from "@idumb/core";
import * as z from "zod";
import type { TypedMessage } from "./request.js";

const MAX_MESSAGE_CHARS = 50_000;
const MAX_CHARS = 1_000_000;

const wordsSchema = z.looseObject({ messages: z.array(z.looseObject({ id: z.string(), text: z.string() })) });

/** The user's words, for a host that hides compacted messages from iDumb. Git ignores the file. */
function storeOf({ storage }: Workspace, session: string): Store<z.infer<typeof wordsSchema>> {
  const format = { version: 1, schema: wordsSchema, empty: () => ({ messages: [] }) };
  return storage.store(`.idumb/sessions/${session}/words.json`, format);
}

export async function readKeptWords(workspace: Workspace, session: string): Promise<TypedMessage[]> {
  const { messages } = await storeOf(workspace, session).read();
  return messages;
}

/**
 * Keeps the prose of `typed`, with secrets masked. They are all that the user typed after the summary `since`, which is
 * empty if there is none. So a later message that was kept before, and is not among them, has been undone.
 */
export async function keepWords(
  workspace: Workspace,
  session: string,
  since: string,
  typed: readonly TypedMessage[],
): Promise<void> {
  const fresh = typed
    .map(({ id, text }) => ({ id, text: maskSecrets(proseOf(text)).slice(0, MAX_MESSAGE_CHARS) }))
    .filter(({ text }) => text.trim() !== "");

  await storeOf(workspace, session).update((file) => {
    const earlier = file.messages.filter(({ id }) => id < since);
    return { ...file, messages: withinLimit([...earlier, ...fresh]) };
  });
}

/** The opening request, and as many of the latest messages as fit. */
function withinLimit([first, ...rest]: TypedMessage[]): TypedMessage[] {
  if (!first) return [];

  let room = MAX_CHARS - first.text.length;
  const lastLeftOut = rest.findLastIndex(({ text }) => {
    room -= text.length;
    return room < 0;
  });
  return [first, ...rest.slice(lastLeftOut + 1)];
}
