import { Refusal } from "@idumb/core";
import { markerOf } from "../todo/index.js";
import type { Task } from "../todo/types.js";

const FROM_WAITING = ["in_progress", "blocked", "abandoned"];
const FROM_RUNNING = ["researched", "planned", "completed", "blocked", "abandoned"];
const RUNNING = /^(?:in_progress|partial|partially|implementing|researching|planning|revising|started|wip)(?:_|$)/;
const ALLOWED = new Map([
  ["in_progress", FROM_RUNNING],
  ["blocked", ["in_progress", "abandoned"]],
  ["abandoned", ["not_started"]],
  ["completed", []],
]);

/** The statuses that record a date and a reason, and under which names. */
export const STOPS = [
  { status: "blocked", dateField: "Blocked", reasonField: "Blocking Reason", reasonKey: "blocking_reason" },
  { status: "abandoned", dateField: "Abandoned", reasonField: "Abandonment Reason", reasonKey: "abandonment_reason" },
] as const;

function allowedFrom(status: string): string[] {
  return ALLOWED.get(status) ?? (RUNNING.test(status) ? ["in_progress", ...FROM_RUNNING] : FROM_WAITING);
}

export function assertAgentMay(number: number | string, from: string, to: string, reason: string | undefined): void {
  if (from === to) return;
  const allowed = allowedFrom(from);
  if (!allowed.includes(to)) {
    throw new Refusal(
      "INVALID_TRANSITION",
      `Task ${number} cannot go from ${markerOf(from)} to ${markerOf(to)}.`,
      allowed.length === 0
        ? `Add a new task. Only the user can reopen this one, with /task set ${number} not_started.`
        : `Choose one of: ${allowed.map(markerOf).join(", ")}.`,
    );
  }
  if (STOPS.some(({ status }) => status === to) && !reason?.trim()) {
    throw new Refusal("INVALID_TRANSITION", `${markerOf(to)} needs a reason.`, "Set it again, and give the reason.");
  }
}

/** The date and reason lines to write, or with `undefined` to remove, as `task` goes to `status`. */
export function stopFields(
  task: Task,
  status: string,
  reason: string | undefined,
  now: Date,
): Record<string, string | undefined> {
  const fields: Record<string, string | undefined> = {};
  const isMove = status !== task.status;
  for (const stop of STOPS) {
    if (isMove && (stop.status === status || stop.status === task.status)) {
      fields[stop.dateField] = stop.status === status ? now.toISOString().slice(0, 10) : undefined;
      fields[stop.reasonField] = undefined;
    }
    if (stop.status === status && reason?.trim()) fields[stop.reasonField] = reason.trim();
  }
  return fields;
}

/** Every date and reason line as `task` has it, with `undefined` for those it lacks. */
export function stopFieldsOf(task: Pick<Task, "fields"> | undefined): Record<string, string | undefined> {
  const keys = STOPS.flatMap(({ dateField, reasonField }) => [dateField, reasonField]);
  return Object.fromEntries(keys.map((key) => [key, task?.fields[key.toLowerCase()]]));
}
