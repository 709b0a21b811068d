import { readdir, rm, rmdir } from "node:fs/promises";
import { join } from "node:path";
import { isRecord } from "@idumb/anchors";
import { digest, type Workspace } from "@idumb/core";
import { changedAt, delegationsOf, PROJECT, SESSIONS, sessionsByActivity, subagentsIn } from "./log/sessions.js";

const DAY_MS = 86_400_000;
const HISTORY_DAYS = 30;
const RECORD_DAYS = 180;
const MAX_SESSIONS = 200;
const HISTORY = ["journal.jsonl", "journal.jsonl.1", "export.json"];
const RECORDS = ["session.json", "delegations.json", "words.json"];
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

  const kept = new Set(keep);
  for (const id of keep) for (const child of subagentsIn(await delegationsOf(workspace, id))) kept.add(child);
  const surplus = new Set(sessions.filter(({ id }) => id !== PROJECT).slice(MAX_SESSIONS));
  const isOlder = (at: number, days: number): boolean => now - at > days * DAY_MS;
  const backupPrefixes = new Set<string>();
  for (const session of sessions.filter(({ id }) => !kept.has(id))) {
    const { id, at } = session;
    const files = HISTORY.filter((file) => {
      const changed = changedAt(workspace, id, file);
      return changed > 0 && (surplus.has(session) || isOlder(changed, HISTORY_DAYS));
    });
    if (isOlder(at, RECORD_DAYS) && (await isDispensable(workspace, id, at))) files.push(...RECORDS);
    for (const file of files) {
      await rm(join(workspace.root, SESSIONS, id, file), { force: true });
      backupPrefixes.add(digest(join(SESSIONS, id, file), BACKUP_PREFIX_CHARS));
    }
    // Fails, as it should, while anything is left in the folder.
    if (files.length > 0) await rmdir(join(workspace.root, SESSIONS, id)).catch(() => {});
  }
  for (const name of await readdir(join(workspace.root, BACKUPS)).catch(() => [])) {
    if (!backupPrefixes.has(name.slice(0, BACKUP_PREFIX_CHARS))) continue;
    await rm(join(workspace.root, BACKUPS, name), { force: true });
  }
}

/** A record that is unreadable, or that was repaired or resumed just now, may hold an anchor of the user's. */
async function isDispensable(workspace: Workspace, id: string, lastActiveAt: number): Promise<boolean> {
  const record = await workspace
    .session(id)
    .record.read()
    .catch(() => undefined);
  if (!record || changedAt(workspace, id, "session.json") > lastActiveAt) return false;
  return record.anchors.every((anchor) => anchor.author === "agent" || isRecord(anchor));
}
