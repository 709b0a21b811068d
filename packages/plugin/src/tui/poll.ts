import type { TuiHost } from "./host.js";

/** Catches what raises no event: the clock, the CLI and an editor. */
const TICK_MS = 2000;
/** The server half writes its files just after the event, and events come in bursts. */
const SETTLE_MS = 200;

/** Reads now, after events and at each tick, one read at a time. Returns what stops it. */
export function poll<T>(host: TuiHost, read: () => Promise<T>, show: (value: T) => void): () => void {
  let isStopped = false;
  let isBusy = false;

  const readAndShow = async (): Promise<void> => {
    try {
      const value = await read();
      if (!isStopped) show(value);
    } catch {
      // Anything printed would stay on top of the prompt. The next tick tries again.
    }
    isBusy = false;
  };

  const refresh = (delayMs: number): void => {
    if (isBusy) return;

    isBusy = true;
    setTimeout(readAndShow, delayMs).unref();
  };

  const tick = setInterval(() => refresh(0), TICK_MS).unref();
  const unsubscribe = host.onActivity(() => refresh(SETTLE_MS));
  refresh(0);

  return () => {
    isStopped = true;
    clearInterval(tick);
    unsubscribe();
  };
}
