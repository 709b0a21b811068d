import type { TuiHost } from "../host.js";
import { plainLines } from "../plain.js";
import type { ServerHalf, TuiContext } from "./types.js";

const SHORTEST_MS = 5000;
const LONGEST_MS = 20_000;
/** About 200 words a minute. */
const MS_PER_CHARACTER = 50;

/** The server half cannot show a toast on this host, so it sends each one here. Returns what stops it. */
export function showServerToasts(context: TuiContext, server: ServerHalf, host: TuiHost): () => void {
  return server.events.on("toast", ({ data: { root, message, variant } }) => {
    // The open session may have moved to another project than the one in which the TUI was started.
    const ownRoots = [host.rootOf(undefined), host.rootOf(host.openSession())];

    if (ownRoots.includes(root)) showToast(context, plainLines(message, 30, 600), variant);
  });
}

/** Shows a toast for as long as it takes to read. */
export function showToast({ ui }: TuiContext, message: string, variant: string): void {
  const readingMs = message.length * MS_PER_CHARACTER;
  const duration = Math.min(Math.max(readingMs, SHORTEST_MS), LONGEST_MS);

  ui.toast.show({ title: "iDumb", message, variant, duration });
}
