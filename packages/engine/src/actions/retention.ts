import { readdir, rm, rmdir } from "node:fs/promises";
import { join } from "node:path";
import { isRecord } from "@idumb/anchors";
import { digest, type Workspace } from "@idumb/core";
import { changedAt, delegationsOf, PROJECT, SESSIONS, sessionsByActivity, subagentsIn } from "./log/sessions.js";

const DAY_MS = 86_400_000;
const HISTORY_DAYS = 30;
const RECORD_DAYS = 180;
const MAX_SESSIONS = 200;
const HISTORY = [
  "journal.jsonl",
  "journal.jsonl.1",
  "changes.jsonl",
  "changes.jsonl.1",
  "tests.jsonl",
  "tests.jsonl.1",
  "checks.jsonl",
  "checks.jsonl.1",
  "passed.jsonl",
  "passed.jsonl.1",
  "receipts.jsonl",
  "receipts.jsonl.1",
  "export.json",
];
const RECORDS = ["session.json", "delegations.json", "words.json", "masks.json", "usage.jsonl", "usage.jsonl.1"];
const LAST_RUN = ".pruned";
const BACKUPS = ".idumb/backups";
/** A backup's name starts with this much of the digest of its file's path. */
const BACKUP_PREFIX_CHARS = 12;

/** Removes old journals, exports and records, at most once a day. `keep` and their subagents are left alone. */
export async function pruneSessions(workspace: Workspace, keep: readonly string[]): Promise<void> {
  const now = Date.now();
  if (Math.abs(now - changedAt(workspace, LAST_RUN)) < DAY_MS) return;

  const sessions = await sessionsByActivity(workspace);
  if (sessions.length === 0) return;
  await workspace.storage.write(`${SESSIONS}/${LAST_RUN}`, `${new Date(now).toISOString()}\n`);

  const kept = await withSubagents(workspace, keep);
  const surplus = new Set(sessions.filter(({ id }) => id !== PROJECT).slice(MAX_SESSIONS));
  const isOlder = (at: number, days: number): boolean => now - at > days * DAY_MS;
  const removed: string[] = [];

  for (const session of sessions) {
    const { id, at } = session;
    if (kept.has(id)) continue;

    const files = HISTORY.filter((file) => {
      const changed = changedAt(workspace, id, file);
      return changed > 0 && (surplus.has(session) || isOlder(changed, HISTORY_DAYS));
    });
    if (isOlder(at, RECORD_DAYS) && (await holdsNothingOfTheUsers(workspace, id, at))) files.push(...RECORDS);
    if (files.length === 0) continue;

    const paths = files.map((file) => join(SESSIONS, id, file));
    for (const path of paths) await rm(join(workspace.root, path), { force: true });
    removed.push(...paths);

    // This fails, as it should, while anything is left in the folder.
    await rmdir(join(workspace.root, SESSIONS, id)).catch(() => {});
  }

  await removeBackupsOf(workspace, removed);
}

async function withSubagents(workspace: Workspace, sessions: readonly string[]): Promise<Set<string>> {
  const all = new Set(sessions);

  for (const id of sessions) {
    const delegations = await delegationsOf(workspace, id);
    for (const child of subagentsIn(delegations)) all.add(child);
  }

  return all;
}

async function removeBackupsOf({ root }: Workspace, paths: readonly string[]): Promise<void> {
  const prefixes = new Set(paths.map((path) => digest(path, BACKUP_PREFIX_CHARS)));
  const names = await readdir(join(root, BACKUPS)).catch(() => []);

  for (const name of names) {
    if (prefixes.has(name.slice(0, BACKUP_PREFIX_CHARS))) await rm(join(root, BACKUPS, name), { force: true });
  }
}

/** False, too, for a record that is unreadable or has only just been repaired or resumed: it may hold a user's anchor. */
async function holdsNothingOfTheUsers(workspace: Workspace, id: string, lastActiveAt: number): Promise<boolean> {
  const store = workspace.session(id).record;
  const record = await store.read().catch(() => undefined);
  if (!record || changedAt(workspace, id, "session.json") > lastActiveAt) return false;

  return record.anchors.every((anchor) => anchor.author === "agent" || isRecord(anchor));
}
