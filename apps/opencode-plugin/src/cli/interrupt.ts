export const INTERRUPTED = 130;
const GRACE_MS = 2000;

/** Aborts on Ctrl-C. A build runs in its own process group, so the terminal's signal does not reach it. */
export function interruption(): AbortSignal {
  const controller = new AbortController();
  const stop = (): void => {
    if (controller.signal.aborted) process.exit(INTERRUPTED);
    controller.abort();
    // Not every command listens to the signal.
    setTimeout(() => process.exit(INTERRUPTED), GRACE_MS).unref();
  };
  for (const name of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(name, stop);
  return controller.signal;
}
