import { proseOf } from "@idumb/anchors";
import { maskSecrets } from "@idumb/core";
import { textOf } from "../conversation.js";
import type { Runtime } from "../runtime.js";
import { readKeptWords } from "./kept-words.js";

/** Up to this length a message keeps what was pasted into it, such as the signature that the user wants. */
const MAX_WHOLE_CHARS = 1200;

/** All that the user has typed in a session, oldest first, the compacted turns included. Secrets are masked. */
export async function readChat({ host, workspace }: Runtime, session: string): Promise<string[]> {
  const history = await host.history(session);
  const typed = history.map((message) => textOf(message, "typed")).filter((text) => text.trim() !== "");
  const recent = typed.map((text) => maskSecrets(text.length > MAX_WHOLE_CHARS ? proseOf(text) : text));

  // The host's history is the truth as far back as it reaches: a kept message that it lacks there has been undone.
  const oldest = history[0]?.id;
  const kept = await readKeptWords(workspace, session);
  const compacted = kept.filter(({ id }) => oldest === undefined || id < oldest);

  return [...compacted.map(({ text }) => text), ...recent];
}
