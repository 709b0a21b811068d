import { excerpt } from "@idumb/core";
import type { HostClient } from "./client.js";

const PROGRESS_MS = 4000;

/** Shows a build's or a check's progress, at most every few seconds. */
export function progressToasts(client: HostClient): (line: string) => void {
  let shownAt = 0;
  return (line) => {
    if (!line.trim() || Date.now() - shownAt < PROGRESS_MS) return;
    shownAt = Date.now();
    void client.toast(excerpt(line, 120), "info");
  };
}
