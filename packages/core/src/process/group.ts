import { type ChildProcess, spawn, spawnSync } from "node:child_process";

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

/** `read` returns when the pipe from this process closes. TERM comes first, so that git can remove its lock files. */
const WATCHDOG = 'read -r _; kill -s TERM -- "-$1" && sleep 1 && kill -s KILL -- "-$1"';

/** As `killOnExit`, for a death that runs no handler, such as `kill -9`. It does nothing on Windows. */
export function killOnCrash({ pid }: ChildProcess): () => void {
  if (!HAS_GROUPS) return () => {};

  const watchdog = spawn("/bin/sh", ["-c", WATCHDOG, "idumb-watchdog", String(pid)], {
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
  });
  // The program is still worth running without its watchdog.
  watchdog.on("error", () => {});

  return () => void watchdog.kill("SIGKILL");
}
