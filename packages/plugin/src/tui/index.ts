import { messageOf } from "@idumb/core";
import { contextsOf } from "./context.js";
import { Dialogs } from "./dialogs.js";
import type { Solid, TuiApi } from "./host.js";
import { panel } from "./panel.js";
import { type Picker, pickAnchor, pickCheckpoint, pickStyle } from "./pickers.js";

/** Below the host's "Context" panel, and above its lists. */
const ORDER = 150;

/** None has a slash name: the server half owns those, and the host would list both. */
const PICKERS: { name: string; title: string; pick: Picker }[] = [
  { name: "idumb.style.pick", title: "Choose output style", pick: pickStyle },
  { name: "idumb.anchor.pick", title: "Review anchors", pick: pickAnchor },
  { name: "idumb.checkpoint.pick", title: "Return to checkpoint", pick: pickCheckpoint },
];

/** The TUI half: a sidebar panel and the palette's pickers. */
export function tui(api: TuiApi, solid: Solid): void {
  const [contextOf, dialogs] = [contextsOf(api), new Dialogs(api.ui)];
  const open = async (pick: Picker): Promise<void> => {
    try {
      api.ui.dialog.clear();
      await pick(dialogs, contextOf(api.route.current.params?.sessionID), api.client);
    } catch (error) {
      dialogs.tell(messageOf(error), "error");
    }
  };
  api.slots.register({ order: ORDER, slots: { sidebar_content: (_, props) => panel(api, solid, contextOf, props) } });
  api.keymap.registerLayer({
    commands: PICKERS.map(({ name, title, pick }) => ({
      namespace: "palette",
      category: "iDumb",
      name,
      title,
      run: () => void open(pick),
    })),
  });
}
