import { posix } from "node:path";
import { matchesWildcard } from "../gate/wildcard.js";
import { listOf } from "./identity.js";
import type { Finding } from "./types.js";

/** A run is this many edits over as many files, or twice as many edits over fewer. */
const RUN = 3;
const TEST = /\/(?:tests?|__tests__|specs?|e2e|testdata)\/|[._-](?:test|spec)\.\w+$|\/test_[^/]*$/;
const TASK_DOC = /\/\.opencode\/|\/todo\.md$/;

function tidy(path: string): string {
  return posix.normalize(`/${path.trim().replaceAll("\\", "/").toLowerCase()}`).replace(/\/$/, "");
}

/** People name paths from wherever they stand, so an entry may match from any folder down. */
function covers(entry: string, path: string): boolean {
  if (`${path}/`.includes(`${entry}/`)) return true;
  if (/[*?{]/.test(entry)) return matchesWildcard(path, `*${entry.replace(/\*\*\/|\{[^{}]*\}/g, "*")}`);
  if (!posix.extname(entry)) return false;
  const folder = posix.dirname(entry);
  return posix.dirname(path).endsWith(folder);
}

function isInside(path: string, entries: readonly string[]): boolean {
  return TEST.test(path) || TASK_DOC.test(path) || entries.some((entry) => covers(entry, path));
}

/** The current run of edits outside the work in hand. One edit inside ends the run. */
export type Drift = { files: string[]; edits: number; isReported: boolean };

export function newDrift(): Drift {
  return { files: [], edits: 0, isReported: false };
}

export function recordEdit(drift: Drift, paths: readonly string[], scope: readonly string[]): Finding | undefined {
  if (paths.length === 0) return undefined;

  const entries = scope.map(tidy);
  if (entries.length === 0 || paths.some((path) => isInside(tidy(path), entries))) {
    Object.assign(drift, newDrift());
    return undefined;
  }
  if (drift.isReported) return undefined;

  drift.files = [...new Set([...drift.files, ...paths.slice(0, RUN)])];
  drift.edits++;
  const editsNeeded = drift.files.length >= RUN ? RUN : 2 * RUN;
  if (drift.edits < editsNeeded) return undefined;

  drift.isReported = true;
  return { type: "drift", severity: 70, evidence: `${drift.edits} edits outside the task: ${listOf(drift.files)}` };
}
