import type { RecordedCheck } from "@idumb/core";
import type { RecordedCall } from "./record.js";

/** Fingerprints that stand for no file, and for content that nobody looked at. */
const ABSENT = "absent";
const UNKNOWN = "unknown";

export interface ChangedFile {
  path: string;
  change: "added" | "changed" | "removed";
  /** False when it only changed while a command ran, so that someone else may have saved it. */
  isCertain: boolean;
}

/** What some calls came to, sorted by path. A file that ended as it began, as a scratch file does, is left out. */
export function netChanges(calls: readonly RecordedCall[]): ChangedFile[] {
  const spans = new Map<string, { before: string; after: string; isCertain: boolean }>();

  for (const { path, before, after, isCertain } of calls.flatMap(({ files }) => files)) {
    const earlier = spans.get(path);
    spans.set(path, { before: earlier?.before ?? before, after, isCertain: isCertain || earlier?.isCertain === true });
  }

  const files: ChangedFile[] = [];
  for (const [path, { before, after, isCertain }] of spans) {
    if (before !== after || before === UNKNOWN) files.push({ path, change: changeBetween(before, after), isCertain });
  }
  return files.sort((a, b) => (a.path < b.path ? -1 : 1));
}

/** The sorted paths that changed after a check, by a later call or by the rest of its own line. */
export function pathsChangedAfter({ at, editedAfter = [] }: RecordedCheck, calls: readonly RecordedCall[]): string[] {
  const later = netChanges(calls.filter((call) => call.at > at)).map(({ path }) => path);

  return [...new Set([...editedAfter, ...later])].sort();
}

function changeBetween(before: string, after: string): ChangedFile["change"] {
  if (after === ABSENT) return "removed";

  return before === ABSENT ? "added" : "changed";
}
