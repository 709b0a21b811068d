import { excerpt } from "@idumb/core";
import type { Host } from "./host.js";

const PAUSE_MS = 4000;

/** Shows a build's or a check's progress, at most every few seconds. */
export function progressToasts(host: Host): (line: string) => void {
  let shownAt = 0;

  return (line) => {
    if (!line.trim() || Date.now() - shownAt < PAUSE_MS) return;

    shownAt = Date.now();
    host.notify(excerpt(line, 120), "info");
  };
}
