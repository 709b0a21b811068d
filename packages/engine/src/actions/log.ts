import { escapeMarkers, excerpt, plural, type Workspace } from "@idumb/core";
import { scoreOf } from "@idumb/enforcement";
import type { Context, Outcome } from "./context.js";
import { scrub } from "./export/scrub.js";
import { delegationsOf, type Entry, journalOf, PROJECT, sessionInView, subagentsIn } from "./log/sessions.js";
import { localTime } from "./log/time.js";

export const DEFAULT_LIMIT = 50;
const MAX_ITEMS = 100;

type Score = ReturnType<typeof scoreOf>;

export async function showLog(context: Context, named: string | undefined, limit: number): Promise<Outcome> {
  const { workspace } = context;
  const session = await sessionInView(context, named);
  const subagents = subagentsIn(await delegationsOf(workspace, session));
  const all = await journalOf(workspace, [session, ...subagents, PROJECT]);

  const entries = all.slice(-limit).map((entry) => scrub(workspace.secrets, entry, MAX_ITEMS));
  const omitted = all.length - entries.length;
  const score = await scoreIn(workspace, session);

  const rows = entries.map((entry) => cellsOf(entry, session));
  const lines = [
    session === PROJECT ? "Outside any session" : `Session ${session}`,
    ...(omitted > 0 ? [`${plural(omitted, "earlier line")} not shown. Raise --limit to see more.`] : []),
    ...(rows.length > 0 ? aligned(rows) : ["The journal is empty."]),
    "",
    describe(score),
  ];
  return { text: lines.join("\n"), data: { session, entries, omitted, score } };
}

/** The calling session's score, and why. */
export async function scoreText({ workspace, lineage }: Context): Promise<string> {
  return escapeMarkers(describe(await scoreIn(workspace, lineage[0])));
}

async function scoreIn(workspace: Workspace, session: string | undefined): Promise<Score> {
  const { signals = [], turn = 0 } = await workspace.session(session).record.read();

  return scrub(workspace.secrets, scoreOf(signals, turn, workspace.settings.thresholds), MAX_ITEMS);
}

function describe({ action, type, value, scores, evidence }: Score): string {
  const byType = Object.entries(scores).map(([name, score]) => `${name} ${Math.round(score)}`);
  const reasons = [evidence ?? []].flat().filter(Boolean);

  return [
    `Score: ${Math.round(value)}${type ? ` (${type})` : ""}, ${action}`,
    `  ${byType.join(", ")}`,
    ...reasons.map((reason) => `  Why: ${excerpt(reason, 600)}`),
  ].join("\n");
}

function cellsOf({ at, type, agent, code, command, message, session }: Entry, top: string): string[] {
  const isSubagent = session !== top && session !== PROJECT;
  const who = isSubagent ? `> ${agent ?? "subagent"}` : (agent ?? "-");
  const what = code && !message.startsWith(code) ? `${code}: ${message}` : message;
  const call = command ? ` Call: ${excerpt(command, 300)}` : "";

  return [localTime(new Date(at)), excerpt(type, 16), excerpt(who, 32), `${excerpt(what, 700)}${call}`];
}

/** Pads every column but the last, which holds the message. */
function aligned(rows: readonly string[][]): string[] {
  const widthOf = (column: number): number => rows.reduce((width, row) => Math.max(width, row[column]?.length ?? 0), 0);
  const widths = [0, 1, 2].map(widthOf);

  return rows.map((row) => row.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join("  "));
}
