import type { ContextOf } from "./context.js";
import type { Solid, TuiApi } from "./host.js";
import { type Row, rowsOf } from "./rows.js";
import { readSnapshot } from "./snapshot.js";

/** Catches what raises no event: the clock, the CLI and an editor. */
const TICK_MS = 2000;
/** The server half writes its files just after the event, and events come in bursts. */
const SETTLE_MS = 200;
const EVENTS = ["session.created", "session.status", "message.updated", "tui.toast.show"];

/** The sidebar's panel. It reads nothing while the sidebar is hidden, and redraws only when a row has changed. */
export function panel(api: TuiApi, solid: Solid, contextOf: ContextOf, props: { session_id: string }): object {
  const [rows, setRows] = solid.createSignal<Row[]>([], { equals: (a, b) => JSON.stringify(a) === JSON.stringify(b) });
  solid.createEffect(() => {
    const session = props.session_id;
    setRows([]);
    solid.onCleanup(follow(api, async () => rowsOf(await readSnapshot(contextOf(session)), new Date()), setRows));
  });

  const element = (tag: "box" | "text" | "b", properties: object, content: unknown): object => {
    const made = solid.createElement(tag);
    for (const [name, value] of Object.entries(properties)) solid.setProp(made, name, value);
    solid.insert(made, content);
    return made;
  };
  const draw = ({ text, tone, aside }: Row): object => {
    const { [tone]: fg, textMuted } = api.theme.current;
    if (aside === undefined) return element("text", { fg, wrapMode: "word" }, text);
    return element("box", { flexDirection: "row", justifyContent: "space-between" }, [
      element("text", { fg, wrapMode: "none" }, text),
      element("text", { fg: textMuted, flexShrink: 0 }, aside && ` ${aside}`),
    ]);
  };
  const heading = (): object => element("text", { fg: api.theme.current.text }, element("b", {}, "iDumb"));
  return element("box", {}, () => (rows().length > 0 ? [heading(), ...rows().map(draw)] : []));
}

/** Reads now, after events and at each tick, one read at a time. Returns what stops it. */
function follow(api: TuiApi, read: () => Promise<Row[]>, show: (rows: Row[]) => void): () => void {
  let [isStopped, isBusy] = [false, false];
  const refresh = (delayMs: number): void => {
    if (isBusy) return;
    isBusy = true;
    setTimeout(async () => {
      try {
        const rows = await read();
        if (!isStopped) show(rows);
      } catch {
        // Anything printed would stay on top of the prompt. The next tick tries again.
      }
      isBusy = false;
    }, delayMs).unref();
  };
  const tick = setInterval(refresh, TICK_MS, 0).unref();
  const subscriptions = EVENTS.map((type) => api.event.on(type, () => refresh(SETTLE_MS)));
  refresh(0);
  return () => {
    isStopped = true;
    clearInterval(tick);
    for (const unsubscribe of subscriptions) unsubscribe();
  };
}
