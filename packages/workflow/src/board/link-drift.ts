import { resolve } from "node:path";
import { bucketsOf } from "../buckets.js";
import { isClash } from "./clashes.js";
import { describeCycle, findCycles } from "./cycles.js";
import { statOf } from "./files.js";
import { listed, openChildrenOf, tasksByNumber, usedTwice } from "./links.js";
import type { Snapshot } from "./todo-file.js";
import type { Drift } from "./types.js";

/** Faults within TODO.md. Only a person can settle them, but for a number that different tasks share. */
export function linkDrift({ root, tasks }: Snapshot, archived: ReadonlySet<number>): Drift[] {
  const found: Drift[] = [];
  const report = (message: string, fix: string, code = "BROKEN_LINK"): void => {
    found.push({ code, message, fix, isFixable: false });
  };
  const byNumber = tasksByNumber(tasks);
  const children = bucketsOf(tasks, ({ parent }) => parent);
  const isMissing = (number: number): boolean => !byNumber.has(number) && !archived.has(number);
  for (const task of tasks) {
    const { number, parent } = task;
    const twins = byNumber.get(number) ?? [];
    if (twins[1] === task) {
      const isFixable = isClash(twins);
      const fix = isFixable ? "Run `idumb validate --fix` to renumber them." : "Give one of them another number.";
      found.push({ code: "BROKEN_LINK", message: usedTwice(twins), fix, isFixable });
    }
    if (parent !== undefined && isMissing(parent)) {
      report(`Task ${number} has the parent ${parent}, which does not exist.`, "Correct its Parent line.");
    }
    for (const dependency of task.dependencies.filter(isMissing)) {
      report(`Task ${number} depends on ${dependency}, which does not exist.`, "Correct its Dependencies line.");
    }
    for (const { kind, path } of task.artifacts.filter((artifact) => !statOf(resolve(root, artifact.path)))) {
      const message = `Task ${number} links the ${kind} ${path}, which does not exist.`;
      report(message, "Restore the file, or correct the link.", "FILE_NOT_FOUND");
    }
    const isDone = task.status === "completed" && twins[0] === task;
    const open = isDone ? openChildrenOf(task, children.get(number) ?? []).map((child) => child.number) : [];
    if (open.length > 0) {
      report(`Task ${number} is COMPLETED, but has open children: ${listed(open)}.`, "Reopen it, or complete them.");
    }
  }
  for (const cycle of findCycles(tasks)) report(describeCycle(cycle), "Remove one of these links.");
  return found;
}
