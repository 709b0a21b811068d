import { AnchorBook, inForce, isRecord, withStaleness } from "@idumb/anchors";
import { exportSchema, messageOf, type ProjectSecrets, type SessionExport, type Signal, type Todo } from "@idumb/core";
import type { Project } from "../../project.js";
import { delegationsOf, journalOf, subagentsIn, withoutInternals } from "../log/sessions.js";
import { tasksInProgress } from "../tasks/board.js";
import { scrub } from "./scrub.js";

const MAX_BYTES = 1024 * 1024;
const MAX_ITEMS = 512;
const LISTS = ["anchors", "delegations", "signals", "refusals", "tasks"] as const;

export type Export = SessionExport & {
  /** How many records the size limit left out, by list. */
  omitted: Record<string, number>;
  /** Why a part is missing. */
  problems: string[];
};

/** Gathers what a session and its subagents did. A file that cannot be read is named in `problems`, and skipped. */
export async function collect(project: Project, session: string): Promise<Export> {
  const { workspace } = project;
  const problems = new Set<string>();
  const report = (error: unknown): undefined => void problems.add(messageOf(error));
  const now = new Date();

  const delegations = (await delegationsOf(workspace, session).catch(report)) ?? [];
  const tree = [...new Set([session, ...subagentsIn(delegations)])];
  const journal = (await journalOf(workspace, tree).catch(report)) ?? [];
  const anchorsByScope = await new AnchorBook(workspace, [session]).shelves(report);

  const touched = new Set([...journal.map(({ task }) => task), ...delegations.map(({ job }) => job?.task)]);
  const signals: Signal[][] = [];
  let createdAt = now.toISOString();

  for (const id of tree) {
    const record = await workspace.session(id).record.read().catch(report);
    if (id === session && record) createdAt = record.createdAt;
    touched.add(record?.activeTask);
    signals.push((record?.signals ?? []).map((signal) => ({ ...signal, session: id })));
  }

  return withinSizeLimit(workspace.secrets, {
    version: 1,
    session,
    createdAt,
    modifiedAt: now.toISOString(),
    anchors: [
      ...anchorsByScope.session.filter(isRecord).map((anchor) => ({ ...anchor, scope: "session" })),
      ...inForce(anchorsByScope).map((anchor) => ({
        ...withStaleness(anchor, now, workspace.settings.staleness.hours),
      })),
    ],
    delegations: delegations.map(withoutInternals),
    signals: signals.flat().sort((a, b) => Date.parse(a.createdAt) - Date.parse(b.createdAt)),
    refusals: journal.filter(({ type }) => type === "refusal" || type === "observed"),
    tasks: (await tasksOf(project, touched).catch(report)) ?? [],
    omitted: {},
    problems: [...problems],
  });
}

/** `touched` holds the numbers of tasks and subtasks. A task's text is TODO.md's content, so it stays out. */
async function tasksOf(project: Project, touched: ReadonlySet<unknown>): Promise<Todo[]> {
  const { board } = project;
  const numbers = new Set([...touched].map((number) => Math.floor(Number(number))));
  const others = (await tasksInProgress(project)).filter(({ number }) => !numbers.has(number));

  // The session's own come last, because the size limit keeps the end of a list.
  const own = (await board.list()).filter(({ number }) => numbers.has(number));
  const dated = await board.withDates([...others, ...own]);

  return dated.flatMap((task) => {
    const { number, level, title, status, parent, dependencies, file, line, agent, createdAt, modifiedAt } = task;
    return [
      { number, level, title, status, parent, dependencies, file, line, agent, createdAt, modifiedAt },
      ...task.subtasks.map((subtask) => ({ ...subtask, dependencies: [], createdAt, modifiedAt })),
    ];
  });
}

/** Masks secrets, and halves the length allowed to each list until the export fits. */
function withinSizeLimit(secrets: ProjectSecrets, whole: Export): Export {
  for (let maxItems = MAX_ITEMS; ; maxItems = Math.floor(maxItems / 2)) {
    const tooLong = LISTS.filter((list) => whole[list].length > maxItems);
    const omitted = Object.fromEntries(tooLong.map((list) => [list, whole[list].length - maxItems]));
    const data = { ...scrub(secrets, whole, maxItems), omitted };

    const bytes = Buffer.byteLength(JSON.stringify(data, null, 2));
    if (bytes < MAX_BYTES) return exportSchema.parse(data) as Export;
  }
}
