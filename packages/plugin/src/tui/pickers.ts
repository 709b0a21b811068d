import type { Checkpoint } from "@idumb/core";
import {
  anchorsInForce,
  type Context,
  clockTime,
  confirmAnchor,
  listCheckpoints,
  listStyles,
  removeAnchor,
  setStyle,
} from "@idumb/engine";
import type { TuiHost } from "./host.js";
import { plain, plainLines } from "./plain.js";
import { refusalsInView } from "./refusals.js";

export type Picker = (host: TuiHost, context: Context) => Promise<void>;

export const pickStyle: Picker = async (host, context) => {
  const styles = (await listStyles(context)).data as { name: string; description: string; active: boolean }[];
  const choices = styles.map(({ name, description }) => {
    const title = plain(name, 30);
    return { title, description: plain(description, 50 - title.length), value: name };
  });

  const current = styles.find(({ active }) => active)?.name;
  const chosen = await host.choose("Output style", choices, current);

  const { text } = await setStyle(context, chosen);
  tell(host, text, "success");
};

export const pickAnchor: Picker = async (host, context) => {
  const anchors = await anchorsInForce(context);
  if (anchors.length === 0) return tell(host, "No anchors. Pin one: /idumb:anchor Never push to main", "info");

  const choices = anchors.map((anchor) => ({
    title: plain(anchor.content, 42),
    footer: anchor.isStale ? "stale" : anchor.priority,
    value: anchor,
  }));
  const { id, content, scope, isGlobal } = await host.choose("Anchors", choices);

  const action = await host.choose(plain(content, 48), [
    { title: "Confirm", description: "It still holds", value: "confirm" },
    { title: "Remove", description: "It no longer applies", value: "remove" },
  ]);
  const reach = isGlobal ? "global" : scope;
  if (action === "remove") await host.confirm(`Remove this ${reach} anchor?`, plain(content, 400));

  const { text } = await (action === "remove" ? removeAnchor(context, id) : confirmAnchor(context, id));
  tell(host, text, "success");
};

export const pickCheckpoint: Picker = async (host, context) => {
  const session = context.lineage.at(-1);
  if (!session) return tell(host, "Checkpoints belong to a session. Open one first.", "info");

  const { text, data } = await listCheckpoints(context);
  const checkpoints = data as Checkpoint[];
  if (checkpoints.length === 0) return tell(host, text, "info");

  const choices = checkpoints.toReversed().map((checkpoint) => ({
    title: plain(`${checkpoint.number}. ${checkpoint.label}`, 44),
    footer: clockTime(checkpoint.createdAt),
    value: checkpoint,
  }));
  const { number, label } = await host.choose("Checkpoints", choices);

  const warning = "Later messages and their changes to files are dropped for good.";
  await host.confirm(`Return to checkpoint ${number}?`, `${plain(label, 120)}\n\n${warning}`);
  await host.runCommand(session, "idumb:rewind", String(number));
};

export const pickRefusal: Picker = async (host, context) => {
  if (context.lineage.length === 0) return tell(host, "Refusals belong to a session. Open one first.", "info");

  const refusals = await refusalsInView(context);
  if (refusals.length === 0) return tell(host, "Nothing was refused in this session.", "info");

  const choices = refusals.map((refusal) => ({
    title: plain(refusal.message, 44),
    footer: clockTime(refusal.at),
    value: refusal,
  }));
  const { at, code = "Refused", agent, message } = await host.choose("Refusals", choices);

  const who = agent ? ` for ${agent}` : "";
  host.alert(`${plain(`${code}${who}`, 42)}, ${clockTime(at)}`, plain(message, 4000));
};

export function tell(host: TuiHost, text: string, variant: "info" | "success" | "error"): void {
  host.toast(plainLines(text, 4, 200), variant);
}
