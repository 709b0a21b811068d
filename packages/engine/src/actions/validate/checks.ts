import { readFile } from "node:fs/promises";
import { homedir } from "node:os";
import { join } from "node:path";
import { AnchorBook, inForce, withStaleness } from "@idumb/anchors";
import { decodeText, excerpt, messageOf, Workspace } from "@idumb/core";
import { type Style, StyleLibrary } from "@idumb/styles";
import { ERRORS_PATH, ErrorRegistry } from "@idumb/workflow";
import { conflictingAnchors } from "../anchor-conflicts.js";
import type { Context } from "../context.js";
import { staleTasks } from "../stale-tasks.js";
import type { Finding } from "./finding.js";
import { outdatedImports } from "./imports.js";
import { faultyRules } from "./rules.js";

export type { Finding };

/** Runs every check. One that throws gives a finding, and the others still run. */
export async function findAll(context: Context): Promise<Finding[]> {
  const found: Finding[][] = [];
  for (const check of [
    conflicts,
    settings,
    storedFiles,
    styles,
    errorRegistry,
    tasks,
    faultyRules,
    conflictingAnchors,
    outdatedImports,
    staleAnchors,
  ]) {
    found.push(await check(context).catch((error: unknown) => [unreadable(error)]));
  }

  // A conflict is the cause of whatever else is wrong with its file.
  const conflicted = found.flat().flatMap((finding) => finding.conflictIn ?? []);
  const causes = found.flat().filter(({ code, message, conflictIn }) => {
    return conflictIn || code !== "VALIDATION_FAILED" || !conflicted.some((path) => message.includes(path));
  });

  // Several checks may stumble over the same file.
  const byMessage = new Map(causes.map((finding) => [finding.message, finding]));
  return [...byMessage.values()];
}

function invalid(message: string, fix: string): Finding {
  return { code: "VALIDATION_FAILED", message, fix };
}

function unreadable(error: unknown): Finding {
  return invalid(messageOf(error), "Mend that file, or move it away.");
}

async function conflicts({ board }: Context): Promise<Finding[]> {
  const found = await board.conflicts();
  return found.map(({ code, message, fix, path }) => ({ code, message, fix, conflictIn: path }));
}

async function settings({ workspace }: Context): Promise<Finding[]> {
  return workspace.settingsProblems.map((problem) => invalid(problem, "Correct the setting, or remove it."));
}

/** A store reports a fault once, so the files are opened anew. */
async function storedFiles({ workspace: { root } }: Context): Promise<Finding[]> {
  const found: Finding[] = [];
  const fix = "Compare the file with what it should hold, and mend it.";
  const { anchors, globalAnchors, state } = new Workspace(root, {
    onProblem: (problem) => found.push(invalid(problem, fix)),
  });

  for (const store of [anchors, globalAnchors, state])
    await store.read().catch((error: unknown) => found.push(unreadable(error)));
  return found;
}

/** A broken style in another tool's folder is a finding only if it is the chosen one. */
async function styles({ workspace }: Context): Promise<Finding[]> {
  const problems: string[] = [];
  const onProblem = (problem: string, source: Style["source"]): void => {
    if (source === "project") problems.push(problem);
  };
  const library = new StyleLibrary({ root: workspace.root, home: homedir(), onProblem });

  const { activeStyle = "default" } = (await workspace.state.read().catch(() => undefined)) ?? {};
  const gone = library.find(activeStyle) ? [] : [`The chosen style "${excerpt(activeStyle, 60)}" is gone.`];

  return [
    ...problems.map((problem) => invalid(problem, "Mend that style file, or remove it.")),
    ...gone.map((message) => invalid(message, "Restore its file, or run `idumb style --reset`.")),
  ];
}

async function errorRegistry({ workspace }: Context): Promise<Finding[]> {
  try {
    await new ErrorRegistry(workspace).read();
    return [];
  } catch (error) {
    // Another tool may keep a file of the same name, which is no concern of iDumb's.
    const text = await readFile(join(workspace.root, ERRORS_PATH)).then(decodeText, () => "");
    return /"error_(count|groups)"/.test(text) ? [unreadable(error)] : [];
  }
}

async function tasks(context: Context): Promise<Finding[]> {
  const { workspace, board } = context;
  const all = await board.list();

  // Numbered headings alone may be anybody's notes.
  const hasTasks = all.some(({ fields }) => "status" in fields);
  if (!hasTasks && !(await board.hasIndex())) return [];

  const drift = await board.drift().catch((error: unknown) => [unreadable(error)]);
  const stale = await staleTasks(context);

  return [
    ...drift,
    ...all
      .filter(({ number }) => stale.has(number))
      .map(({ number, title }) => ({
        code: "STALE",
        key: `stale task ${number}`,
        message: `Task ${number} (${excerpt(title, 60)}) is in progress, but untouched for over ${workspace.settings.staleness.hours} h.`,
        fix: `Run \`idumb task set ${number} in_progress\` if the work goes on, or set another status.`,
      })),
  ];
}

async function staleAnchors({ workspace, lineage }: Context): Promise<Finding[]> {
  const found: Finding[] = [];
  const anchorsByScope = await new AnchorBook(workspace, lineage).shelves((error) => found.push(unreadable(error)));
  const { hours } = workspace.settings.staleness;
  const now = new Date();

  for (const anchor of inForce(anchorsByScope)) {
    const { id, scope, content, isStale, stalenessHours } = withStaleness(anchor, now, hours);
    if (!isStale) continue;

    const command = scope === "session" ? "/idumb:anchor" : "idumb anchor";
    found.push({
      code: "STALE",
      key: `stale anchor ${id}`,
      message: `Anchor ${id} (${excerpt(content, 60)}) is stale: unconfirmed for ${Math.floor(stalenessHours)} h.`,
      fix: `Run \`${command} confirm ${id}\` if it still holds, or \`${command} remove ${id}\`.`,
    });
  }

  return found;
}
