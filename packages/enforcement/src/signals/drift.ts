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

/** Notices a run of edits outside the work in hand. One edit inside ends the run. */
export class Drift {
  private readonly files = new Set<string>();
  private edits = 0;
  private isReported = false;

  record(paths: readonly string[], scope: readonly string[]): Finding | undefined {
    if (paths.length === 0) return undefined;
    const entries = scope.map(tidy);
    if (entries.length === 0 || paths.some((path) => isInside(tidy(path), entries))) {
      this.files.clear();
      this.edits = 0;
      this.isReported = false;
      return undefined;
    }
    if (this.isReported) return undefined;
    for (const path of paths.slice(0, RUN)) this.files.add(path);
    if (++this.edits < (this.files.size >= RUN ? RUN : 2 * RUN)) return undefined;
    this.isReported = true;
    return { type: "drift", severity: 70, evidence: `${this.edits} edits outside the task: ${listOf(this.files)}` };
  }
}
