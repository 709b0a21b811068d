import { type ChildProcess, spawnSync } from "node:child_process";

export const HAS_GROUPS = process.platform !== "win32";
const running = new Set<ChildProcess>();

/** Signals a child and what it started. Never throws. */
export function killGroup({ pid }: ChildProcess, signal: NodeJS.Signals): void {
  if (pid === undefined) return;
  try {
    if (HAS_GROUPS) process.kill(-pid, signal);
    else spawnSync("taskkill", ["/pid", String(pid), "/t", "/f"], { windowsHide: true });
  } catch {
    // The group has already gone.
  }
}

function killRunning(): void {
  for (const child of running) killGroup(child, "SIGKILL");
}

/** Ties a child's group to this process until the returned function is called. */
export function killOnExit(child: ChildProcess): () => void {
  if (running.size === 0) process.on("exit", killRunning);
  running.add(child);
  return () => {
    running.delete(child);
    if (running.size === 0) process.off("exit", killRunning);
  };
}
