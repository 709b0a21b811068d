import { excerpt } from "@idumb/core";
import type { Runtime } from "../runtime.js";

const MAX_READ = 4000;
const MAX_TITLE = 80;

/** Keeps the start of the first message that the user typed, by which `idumb sessions` names the session. */
export async function nameSession({ workspace }: Runtime, session: string, typed: string): Promise<void> {
  const { record } = workspace.session(session);
  if (typed.trim() === "" || (await record.read()).title) return;

  // It is masked before it is cut, since half a secret no longer looks like one.
  const title = excerpt(workspace.secrets.maskRecord(typed.slice(0, MAX_READ)), MAX_TITLE);
  await record.update((old) => ({ ...old, title: old.title ?? title }));
}
