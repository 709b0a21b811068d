import { Refusal } from "@idumb/core";
import type { Task } from "../todo/types.js";
import { listed } from "./links.js";

type Links = Pick<Task, "number" | "parent" | "dependencies">;

/** What each task waits for: its dependencies and its children. */
function waitsOf(tasks: readonly Links[]): Map<number, number[]> {
  const waits = new Map<number, number[]>(tasks.map((task) => [task.number, []]));
  for (const task of tasks) {
    for (const dependency of task.dependencies) waits.get(task.number)?.push(dependency);
    if (task.parent !== undefined) waits.get(task.parent)?.push(task.number);
  }
  return waits;
}

/** Cycles that share no task, in linear time and without recursion. */
export function findCycles(tasks: readonly Links[]): number[][] {
  const waits = waitsOf(tasks);
  const cycles: number[][] = [];
  const seen = new Set<number>();
  const path: number[] = [];
  const depths = new Map<number, number>();
  const enter = (number: number): void => {
    seen.add(number);
    depths.set(number, path.push(number) - 1);
  };
  for (const start of waits.keys()) {
    if (!seen.has(start)) enter(start);
    while (path.length > 0) {
      const next = waits.get(path.at(-1) ?? start)?.pop();
      const depth = next === undefined ? path.length - 1 : depths.get(next);
      if (depth !== undefined) {
        const left = path.splice(depth);
        for (const number of left) depths.delete(number);
        if (next !== undefined) cycles.push([...left, next]);
      } else if (next !== undefined && !seen.has(next)) enter(next);
    }
  }
  return cycles;
}

export function describeCycle(cycle: readonly number[]): string {
  return `Tasks wait for each other in a cycle: ${listed(cycle, " → ")}. A parent waits for its children.`;
}

function routeOf(waits: Map<number, number[]>, from: number, to: number): number[] | undefined {
  const cameFrom = new Map<number, number | undefined>([[from, undefined]]);
  for (const number of cameFrom.keys()) {
    for (const next of waits.get(number) ?? []) if (!cameFrom.has(next)) cameFrom.set(next, number);
  }
  if (!cameFrom.has(to)) return undefined;
  const route: number[] = [];
  for (let at: number | undefined = to; at !== undefined; at = cameFrom.get(at)) route.push(at);
  return route.reverse();
}

/** Judges only the links that `task` did not have `before`, so that an old fault blocks nothing. */
export function assertNewLinks(
  task: Links,
  before: Links | undefined,
  tasks: readonly Links[],
  archived: ReadonlySet<number>,
): void {
  const added = task.dependencies.filter((number) => !before?.dependencies.includes(number));
  const parent = task.parent === before?.parent ? undefined : task.parent;
  const waits = waitsOf(tasks);
  const edges = added.map((number): [number, number] => [task.number, number]);
  if (parent !== undefined) edges.push([parent, task.number]);
  for (const [from, to] of edges) {
    const absent = !waits.has(from) ? from : waits.has(to) || archived.has(to) ? undefined : to;
    if (absent !== undefined) throw missingLink(absent);
    const route = routeOf(waits, to, from);
    if (route) throw new Refusal("BROKEN_LINK", describeCycle([from, ...route]), "Leave out one of these links.");
  }
}

export function missingLink(number: number): Refusal {
  return new Refusal("BROKEN_LINK", `There is no task ${number} to link to.`, "List the tasks, or add that one first.");
}
