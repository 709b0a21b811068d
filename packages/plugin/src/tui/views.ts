import { delegationsOf, lastRefusalInView } from "@idumb/engine";
import type { ContextOf } from "./context.js";
import type { Solid, TuiHost, View } from "./host.js";
import { poll } from "./poll.js";
import { noticeRows, type Row, rowsOf, stageRows } from "./rows.js";
import { readSnapshot } from "./snapshot.js";

/** The sidebar's panel, and the notice that stands in for it near the prompt. Neither reads while it is hidden. */
export function viewsOf(host: TuiHost, solid: Solid, contextOf: ContextOf): { sidebar: View; nearPrompt: View } {
  let openPanels = 0;

  const readPanel = async (session: string): Promise<Row[]> => {
    const snapshot = await readSnapshot(contextOf(session));
    return rowsOf(snapshot, new Date());
  };

  const readNotice = async (session: string): Promise<Row[]> => {
    if (openPanels > 0) return [];

    const context = contextOf(session);
    const refusal = await lastRefusalInView(context);
    const top = context.lineage.at(-1) ?? session;
    const delegations = await delegationsOf(context.workspace, top);

    return [...stageRows(delegations), ...noticeRows(refusal, host.lastMessageAt(top))];
  };

  return {
    sidebar(session) {
      openPanels++;
      solid.onCleanup(() => openPanels--);

      const rows = followRows(host, solid, session, readPanel);
      const heading = (): object =>
        element(solid, "text", { fg: host.colourOf("text") }, element(solid, "b", {}, "iDumb"));

      return element(solid, "box", {}, () => (rows().length > 0 ? [heading(), ...drawRows(host, solid, rows())] : []));
    },

    nearPrompt(session) {
      const rows = followRows(host, solid, session, readNotice);
      const layout = { paddingLeft: 2, paddingRight: 2, flexShrink: 0 };

      return element(solid, "box", layout, () => drawRows(host, solid, rows()));
    },
  };
}

/** A signal with the open session's rows. It changes, and so redraws, only when a row has changed. */
function followRows(
  host: TuiHost,
  solid: Solid,
  session: () => string | undefined,
  read: (session: string) => Promise<Row[]>,
): () => Row[] {
  const [rows, setRows] = solid.createSignal<Row[]>([], { equals: (a, b) => JSON.stringify(a) === JSON.stringify(b) });

  solid.createEffect(() => {
    const id = session();

    setRows([]);
    if (id) solid.onCleanup(poll(host, () => read(id), setRows));
  });
  return rows;
}

function drawRows(host: TuiHost, solid: Solid, rows: readonly Row[]): object[] {
  return rows.map(({ text, tone, aside }) => {
    const fg = host.colourOf(tone);
    if (aside === undefined) return element(solid, "text", { fg, wrapMode: "word" }, text);

    return element(solid, "box", { flexDirection: "row", justifyContent: "space-between" }, [
      element(solid, "text", { fg, wrapMode: "none" }, text),
      element(solid, "text", { fg: host.colourOf("textMuted"), flexShrink: 0 }, aside && ` ${aside}`),
    ]);
  });
}

function element(solid: Solid, tag: "box" | "text" | "b", properties: object, content: unknown): object {
  const made = solid.createElement(tag);

  for (const [name, value] of Object.entries(properties)) solid.setProp(made, name, value);
  solid.insert(made, content);
  return made;
}
