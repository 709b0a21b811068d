import type { Checkpoint } from "@idumb/core";
import type { Context } from "@idumb/engine";
import {
  anchorsInForce,
  clockTime,
  confirmAnchor,
  listCheckpoints,
  listStyles,
  removeAnchor,
  setStyle,
} from "@idumb/engine";
import type { Dialogs } from "./dialogs.js";
import type { TuiApi } from "./host.js";
import { plain } from "./plain.js";

export type Picker = (dialogs: Dialogs, context: Context, client: TuiApi["client"]) => Promise<void>;

export const pickStyle: Picker = async (dialogs, context) => {
  const styles = (await listStyles(context)).data as { name: string; description: string; active: boolean }[];
  const name = await dialogs.choose(
    "Output style",
    styles.map(({ name, description }) => {
      const title = plain(name, 30);
      return { title, description: plain(description, 50 - title.length), value: name };
    }),
    styles.find(({ active }) => active)?.name,
  );
  dialogs.tell((await setStyle(context, name)).text, "success");
};

export const pickAnchor: Picker = async (dialogs, context) => {
  const anchors = await anchorsInForce(context);
  if (anchors.length === 0) return dialogs.tell("No anchors. Pin one: /idumb:anchor Never push to main", "info");
  const { id, content, scope } = await dialogs.choose(
    "Anchors",
    anchors.map((anchor) => ({
      title: plain(anchor.content, 42),
      footer: anchor.isStale ? "stale" : anchor.priority,
      value: anchor,
    })),
  );
  const action = await dialogs.choose(plain(content, 48), [
    { title: "Confirm", description: "It still holds", value: confirmAnchor },
    { title: "Remove", description: "It no longer applies", value: removeAnchor },
  ]);
  if (action === removeAnchor) await dialogs.confirm(`Remove this ${scope} anchor?`, plain(content, 400));
  dialogs.tell((await action(context, id)).text, "success");
};

export const pickCheckpoint: Picker = async (dialogs, context, client) => {
  const sessionID = context.lineage.at(-1);
  if (!sessionID) return dialogs.tell("Checkpoints belong to a session. Open one first.", "info");
  const { text, data } = await listCheckpoints(context);
  const checkpoints = data as Checkpoint[];
  if (checkpoints.length === 0) return dialogs.tell(text, "info");
  const { number, label } = await dialogs.choose(
    "Checkpoints",
    checkpoints.toReversed().map((checkpoint) => ({
      title: plain(`${checkpoint.number}. ${checkpoint.label}`, 44),
      footer: clockTime(checkpoint.createdAt),
      value: checkpoint,
    })),
  );
  await dialogs.confirm(
    `Return to checkpoint ${number}?`,
    `${plain(label, 120)}\n\nLater messages and their changes to files are dropped for good.`,
  );
  // The server half posts its own answer. The response is an error even on success, since that keeps the model out.
  await client.session.command({ sessionID, command: "idumb:rewind", arguments: String(number) });
};
