import { mkdir, readdir, rename, rm, rmdir, unlink, utimes, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { errnoOf, IdumbError } from "../errors.js";
import type { Disk } from "./disk.js";
import { ignore, writing } from "./failure.js";
import { flatName } from "./files.js";
import { ownedName, pidOf, SILENCE_MS, sweep } from "./owner.js";
import { retryRename } from "./rename.js";

/** How long one holder may keep others waiting. A queue that moves never times out. */
const PATIENCE_MS = 15_000;

/** Where locks and their temporary files are kept. */
type LockFolder = Pick<Disk, "folder" | "temp" | "prepare">;

interface Waiter {
  admit(): void;
  timer: NodeJS.Timeout;
}

/** Callers in this process, by lock path. An entry exists while the lock is taken. */
const queues = new Map<string, Set<Waiter>>();

/** Runs `work` alone among all processes that use this project. Not re-entrant. */
export async function withLock<R>(
  disk: LockFolder,
  name: string,
  work: () => Promise<R>,
  patienceMs: number = PATIENCE_MS,
): Promise<R> {
  const path = join(disk.folder, "locks", flatName(name));
  const busy = (holder: string): IdumbError =>
    new IdumbError(
      "storage",
      `Gave up after ${patienceMs / 1000} s waiting for the lock on ${name}, held by ${holder}. ` +
        `Try again; if that process is stuck, stop it. The lock is ${path}.`,
    );
  await enterQueue(path, patienceMs, busy);
  try {
    const token = await writing(disk.folder, () => acquire(disk, path, patienceMs, busy));
    const heartbeat = setInterval(() => touch(token), SILENCE_MS / 5).unref();
    try {
      return await work();
    } finally {
      clearInterval(heartbeat);
      await unlink(token).catch(ignore);
      // Fails, as it should, if the next holder has already moved in.
      await rmdir(path).catch(ignore);
    }
  } finally {
    leaveQueue(path);
  }
}

async function enterQueue(path: string, patienceMs: number, busy: (holder: string) => Error): Promise<void> {
  const queue = queues.get(path);
  if (!queue) {
    queues.set(path, new Set());
    return;
  }
  await new Promise<void>((admit, reject) => {
    const timer = setTimeout(() => {
      queue.delete(waiter);
      reject(busy(`another task of this process (${process.pid})`));
    }, patienceMs);
    const waiter: Waiter = { admit, timer };
    queue.add(waiter);
  });
}

function leaveQueue(path: string): void {
  const queue = queues.get(path);
  const [next] = queue ?? [];
  if (!queue || !next) {
    queues.delete(path);
    return;
  }
  queue.delete(next);
  clearTimeout(next.timer);
  for (const waiter of queue) waiter.timer.refresh();
  next.admit();
}

/**
 * A folder can be renamed only onto an absent or empty one, so the lock is a folder holding its owner's token.
 * A waiter removes a dead owner's token by name, and so can never evict the waiter that got in before it.
 */
async function acquire(
  disk: LockFolder,
  path: string,
  patienceMs: number,
  busy: (holder: string) => Error,
): Promise<string> {
  const token = ownedName();
  const candidate = join(disk.temp, token);
  let built = false;
  let holder: string | undefined;
  let since = performance.now();
  try {
    for (;;) {
      try {
        if (!built) {
          await disk.prepare();
          await mkdir(dirname(path), { recursive: true });
          await mkdir(candidate, { recursive: true });
          await writeFile(join(candidate, token), "");
          built = true;
        }
        if (await retryRename(() => moveIn(candidate, path))) return join(path, token);
      } catch (error) {
        if (errnoOf(error) !== "ENOENT") throw error;
        built = false;
      }
      const { removed, kept } = await sweep(path);
      if (removed > 0) {
        await sweep(disk.temp);
        continue;
      }
      if (kept[0] !== holder) {
        holder = kept[0];
        since = performance.now();
      }
      if (performance.now() - since >= patienceMs) throw busy(`process ${pidOf(holder ?? "") ?? "unknown"}`);
      await sleep(2 + Math.random() * 10);
      await touch(join(candidate, token));
    }
  } catch (error) {
    await rm(candidate, { recursive: true, force: true }).catch(ignore);
    throw error;
  }
}

/** False if the lock is taken. */
async function moveIn(candidate: string, path: string): Promise<boolean> {
  try {
    await rename(candidate, path);
    return true;
  } catch (error) {
    const code = errnoOf(error);
    if (code === "ENOTEMPTY" || code === "EEXIST") return false;

    // Windows answers EPERM for any folder in the way, even an empty one.
    const isInTheWay = code === "EPERM" && (await readdir(path).catch(ignore)) !== undefined;
    if (!isInTheWay) throw error;

    await rmdir(path).catch(ignore);
    return false;
  }
}

function touch(path: string): Promise<void> {
  const now = new Date();
  return utimes(path, now, now).catch(ignore);
}
