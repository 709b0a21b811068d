import { randomBytes } from "node:crypto";
import { readlinkSync } from "node:fs";
import { lstat, readdir, rm } from "node:fs/promises";
import { basename, join } from "node:path";
import { isRunning, statusOf } from "../process/status.js";
import { ignore } from "./failure.js";

/**
 * An owner cannot be identified in another container, or on a system that does not tell when a process started.
 * Its files then count as abandoned once they are untouched this long.
 */
export const SILENCE_MS = 10_000;

const OWNED_NAME = /(\d+)-(\d+)-(\d+)-[0-9a-f]{16}$/;
const UNKNOWN = "0";

let self: { started: string; namespace: string } | undefined;

function pidNamespace(): string {
  try {
    return readlinkSync("/proc/self/ns/pid").replace(/\D/g, "") || UNKNOWN;
  } catch {
    return UNKNOWN;
  }
}

function identity(): NonNullable<typeof self> {
  self ??= { started: statusOf(process.pid)?.started ?? UNKNOWN, namespace: pidNamespace() };
  return self;
}

/** A unique file name from which others can tell whether this process still lives. */
export function ownedName(): string {
  const { started, namespace } = identity();
  return `${process.pid}-${started}-${namespace}-${randomBytes(8).toString("hex")}`;
}

export function pidOf(name: string): string | undefined {
  return OWNED_NAME.exec(name)?.[1];
}

async function isAbandoned(path: string): Promise<boolean> {
  const [, pid, started, namespace] = OWNED_NAME.exec(basename(path)) ?? [];

  if (namespace === identity().namespace) {
    if (!isRunning(Number(pid), started === UNKNOWN ? undefined : started)) return true;

    // Only its start time tells the owner from a stranger that was given the same pid.
    if (statusOf(Number(pid))?.started === started) return false;
  }

  const stats = await lstat(path).catch(ignore);
  return stats !== undefined && Date.now() - stats.mtimeMs > SILENCE_MS;
}

/** Removes what dead processes left in `folder` under names that start with `prefix`. Never throws. */
export async function sweep(folder: string, prefix = ""): Promise<{ removed: number; kept: string[] }> {
  const kept: string[] = [];
  let removed = 0;
  for (const name of (await readdir(folder).catch(ignore)) ?? []) {
    if (!name.startsWith(prefix)) continue;
    const path = join(folder, name);
    try {
      if (await isAbandoned(path)) {
        await rm(path, { recursive: true, force: true });
        removed++;
      } else kept.push(name);
    } catch {
      kept.push(name);
    }
  }
  return { removed, kept };
}
