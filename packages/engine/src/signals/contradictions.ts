import { inForce, proseOf, sentencesOf } from "@idumb/anchors";
import { excerpt, maskSecrets } from "@idumb/core";
import { conflictsWithAnchors } from "@idumb/enforcement";
import { quoteAnchor } from "../actions/anchor-conflicts.js";
import { placeOf } from "../guards/facts.js";
import { parentOf } from "../lineage.js";
import { anchorsOf, type Runtime, recordWarning } from "../runtime.js";
import { raise } from "./raise.js";

/** One conflict reaches the default threshold. */
const SEVERITY = 65;
const MAX_TOLD = 3;

/**
 * Counts the turn. When the message goes against an anchor, tells the user and gives a note for the model.
 * Earlier messages are not compared with it: users may change their minds, and their newer words win.
 */
export async function noteOnMessage(runtime: Runtime, session: string, typed: string): Promise<string | undefined> {
  const { workspace, directory, faults, host } = runtime;
  const { record } = workspace.session(session);
  // The file's lock keeps order, so a signal that is raised after this has the new number.
  faults.inBackground("contradictions", () => record.update((old) => ({ ...old, turn: (old.turn ?? 0) + 1 })));

  if (await parentOf(runtime, session)) return undefined;

  // An agent's note for one session does not bind the user.
  const anchors = inForce(await anchorsOf(runtime, [session]));
  const binding = anchors.filter(({ author, scope }) => author === "user" || scope !== "session");
  const conflicts = conflictsWithAnchors(sentencesOf(proseOf(typed)), binding, placeOf(workspace.root, directory));

  const notes: string[] = [];
  for (const { anchor, sentence } of conflicts.slice(0, MAX_TOLD)) {
    const sides = `Pinned: ${quoteAnchor(anchor)} Now: "${excerpt(maskSecrets(sentence), 160)}"`;
    const evidence = `${sides} To lift the anchor: /idumb:anchor remove ${anchor.id}`;
    const note = await raise(runtime, session, { type: "contradiction", severity: SEVERITY, evidence });
    if (!note) continue;

    const message = `Your message conflicts with an anchor. ${evidence}`;
    host.notify(`ANCHOR_CONFLICT: ${message}`, "warning");
    await recordWarning(runtime, session, "ANCHOR_CONFLICT", message);
    notes.push(note);
  }
  return notes.join("\n") || undefined;
}
