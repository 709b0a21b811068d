import { IdumbError } from "@idumb/core";
import { SHARED_FILES } from "../merge/index.js";
import { conflictLine } from "../merge/markers.js";
import { MAX_BYTES } from "./files.js";
import { planPathOf } from "./plans.js";
import { type Resolution, resolveConflict } from "./resolve.js";
import type { Snapshot } from "./todo-file.js";
import type { Drift, Outcome } from "./types.js";

/** A file of iDumb's in which a merge left its markers. */
export interface Conflict extends Drift {
  path: string;
  /** The file with both sides' work in it, if they do not disagree. */
  resolved: Resolution | undefined;
}

const OWN_KEYS = /"(?:next_project_number|active_projects|error_count|error_groups)"/;

export async function findConflicts(todo: Snapshot): Promise<Conflict[]> {
  const plans = new Set(todo.tasks.flatMap((task) => planPathOf(todo.root, task) ?? []));
  const jsonFiles = SHARED_FILES.filter((path) => path.endsWith(".json"));
  const conflicts: Conflict[] = [];

  for (const path of [...(todo.tasks.length > 0 ? [todo.path] : []), ...jsonFiles, ...plans]) {
    const text = await readIfPossible(todo, path);
    const line = conflictLine(path, text);
    if (line === undefined) continue;

    const isAnotherTools = jsonFiles.includes(path) && !path.startsWith(".idumb/") && !OWN_KEYS.test(text);
    if (isAnotherTools) continue;

    // A plan is prose, which no rule can merge.
    const resolved = plans.has(path) ? undefined : await resolveConflict(todo.root, path, text);
    conflicts.push({
      code: "VALIDATION_FAILED",
      message: `${path} has an unresolved merge conflict on line ${line}.`,
      fix: resolved
        ? "Run `idumb validate --fix`, which keeps both sides."
        : "Choose what stays, and remove the markers.",
      isFixable: resolved !== undefined,
      path,
      resolved,
    });
  }

  return conflicts;
}

export async function planResolution(todo: Snapshot): Promise<Outcome<string[]>> {
  const outcome: Outcome<string[]> = { writes: {}, result: [] };

  for (const { path, resolved } of await findConflicts(todo)) {
    if (resolved === undefined) continue;

    outcome.writes[path] = resolved.text;
    const doubt = resolved.isGuess ? " Check where each field landed: only the markers told the sides apart." : "";
    outcome.result.push(`Merged both sides of the conflict in ${path}. Stage it with \`git add\`.${doubt}`);
  }
  return outcome;
}

/** Other checks report a file that cannot be read. */
async function readIfPossible({ read }: Snapshot, path: string): Promise<string> {
  try {
    return (await read(path, MAX_BYTES)) ?? "";
  } catch (error) {
    if (error instanceof IdumbError) return "";
    throw error;
  }
}
