import { escapeMarkers, excerpt, plural, type Workspace } from "@idumb/core";
import { someOf } from "../some-of.js";
import type { Context, Outcome } from "./context.js";
import { delegationsOf, PROJECT, sessionsByActivity, subagentsIn } from "./log/sessions.js";
import { localTime } from "./log/time.js";
import { collectReport, type Report } from "./report/collect.js";

export const DEFAULT_SESSIONS = 20;

interface ListedSession {
  id: string;
  /** When it last worked. */
  at: string;
  title: string;
  files: number;
  warnings: number;
  refusals: number;
}

export async function listSessions({ workspace }: Context, limit: number): Promise<Outcome> {
  const all = await topLevelSessions(workspace);
  if (all.length === 0) return { text: "There is no session yet.", data: [] };

  const listed: ListedSession[] = [];
  for (const { id, at } of all.slice(0, limit)) listed.push(await describe(workspace, id, at));

  const older = all.length - listed.length;
  const lines = [
    ...listed.flatMap(linesOf),
    ...(older > 0 ? [`${plural(older, "older session")} not shown. Raise --limit to see more.`] : []),
    "To see what one did: idumb report <id>",
  ];
  return { text: escapeMarkers(lines.join("\n")), data: listed };
}

/** Newest first. A subagent's session is part of the one above it. */
async function topLevelSessions(workspace: Workspace): Promise<{ id: string; at: number }[]> {
  const sessions = await sessionsByActivity(workspace);
  const hidden = new Set([PROJECT]);

  for (const { id } of sessions) {
    const delegations = await delegationsOf(workspace, id).catch(() => []);
    for (const child of subagentsIn(delegations)) hidden.add(child);
  }
  return sessions.filter(({ id }) => !hidden.has(id));
}

/** One session that cannot be read does not hide the others. Its report names the cause. */
async function describe(workspace: Workspace, id: string, at: number): Promise<ListedSession> {
  const report = await collectReport(workspace, id).catch(() => undefined);

  return {
    id,
    at: new Date(at).toISOString(),
    title: report ? excerpt(titleOf(report), 80) : "Its record cannot be read",
    files: report?.files.length ?? 0,
    warnings: report?.warnings.length ?? 0,
    refusals: report?.refusals.length ?? 0,
  };
}

/** A session with no stored title, such as one from an earlier version, is named by what it did. */
function titleOf({ title, files, delegations, refusals }: Report): string {
  const changed = files.length > 0 ? `Changed ${someOf(files.map(({ path }) => path))}` : undefined;

  return title || changed || delegations[0]?.description || refusals[0]?.message || "Untitled";
}

function linesOf({ id, at, title, files, warnings, refusals }: ListedSession): string[] {
  const counts = [`${plural(files, "file")} changed`];
  if (warnings > 0) counts.push(plural(warnings, "warning"));
  if (refusals > 0) counts.push(plural(refusals, "refusal"));

  return [`${id}  ${localTime(new Date(at))}  ${counts.join(", ")}`, `  ${title}`];
}
