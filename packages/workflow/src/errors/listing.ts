import { excerpt, plural } from "@idumb/core";
import { isOpen, openErrorsOf } from "./registry/book.js";
import type { BuildError, ErrorBook, ErrorGroup } from "./registry/types.js";

const PRIORITIES_ASCENDING = ["low", "medium", "high", "critical"];

export function openErrorIds({ errors }: ErrorBook): string[] {
  return errors.filter(isOpen).map(({ id }) => String(id));
}

/** The groups that still have an open error, most urgent first. */
export function openGroupsOf(book: ErrorBook): ErrorGroup[] {
  const openIds = new Set(book.errors.filter(isOpen).map(({ id }) => id));
  const groups = book.error_groups.filter(({ error_ids }) => error_ids.some((id) => openIds.has(id)));

  return groups.sort((a, b) => urgencyOf(b) - urgencyOf(a));
}

/** One indented line for each of the first `max` errors, and a count of the rest. */
export function errorLines(errors: readonly BuildError[], max: number): string[] {
  const lines = errors.slice(0, max).map(({ file, line, column, message, status, test }) => {
    const place = [file, line, column].filter(Boolean).join(":");
    const mark = status === "active" ? "" : ` [${status}]`;
    const name = test ? `${excerpt(test, 120)}: ` : "";
    return `  ${place}: ${name}${excerpt(message, 200)}${mark}`;
  });

  if (errors.length > max) lines.push(`  and ${errors.length - max} more`);
  return lines;
}

/** A group's cause, the approach to it, and its open errors. */
export function groupLines(book: ErrorBook, group: ErrorGroup, maxErrors: number): string[] {
  const open = openErrorsOf(book, group);
  const noun = open.every(({ severity }) => severity === "warning") ? "warning" : "error";
  const facts = [
    plural(open.length, noun),
    `priority ${group.fix_priority}`,
    group.estimated_effort,
    group.related_task && `task ${group.related_task}`,
  ];

  const heading = `${group.group_id}: ${excerpt(group.root_cause, 300)} (${facts.filter(Boolean).join(", ")})`;
  const approach = group.fix_approach ? [`  Approach: ${excerpt(group.fix_approach, 600)}`] : [];
  return [heading, ...approach, ...errorLines(open, maxErrors)];
}

function urgencyOf({ fix_priority }: ErrorGroup): number {
  return PRIORITIES_ASCENDING.indexOf(String(fix_priority).toLowerCase());
}
