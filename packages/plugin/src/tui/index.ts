import { messageOf } from "@idumb/core";
import { type ContextOf, contextsOf } from "./context.js";
import type { Solid, TuiHost } from "./host.js";
import { type Picker, pickAnchor, pickCheckpoint, pickRefusal, pickStyle, tell } from "./pickers.js";
import { viewsOf } from "./views.js";

/** None has a slash name: the server half owns those, and the host would list both. */
const PICKERS: { id: string; title: string; pick: Picker }[] = [
  { id: "idumb.style.pick", title: "Choose output style", pick: pickStyle },
  { id: "idumb.anchor.pick", title: "Review anchors", pick: pickAnchor },
  { id: "idumb.checkpoint.pick", title: "Return to checkpoint", pick: pickCheckpoint },
  { id: "idumb.refusal.pick", title: "Show refusals", pick: pickRefusal },
];

/** Adds the sidebar's panel, the notice of a refusal and the palette's pickers to either host. */
export function addInterface(host: TuiHost, solid: Solid): void {
  const contextOf = contextsOf(host);

  host.addViews(viewsOf(host, solid, contextOf));
  host.addToPalette(PICKERS.map(({ id, title, pick }) => ({ id, title, run: () => void open(host, contextOf, pick) })));
}

async function open(host: TuiHost, contextOf: ContextOf, pick: Picker): Promise<void> {
  try {
    await pick(host, contextOf(host.openSession()));
  } catch (error) {
    tell(host, messageOf(error), "error");
  }
}
