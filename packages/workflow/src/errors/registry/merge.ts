import type { BuildReport, Diagnostic } from "../report.js";
import { countOf, isOpen } from "./book.js";
import { causeFinder } from "./causes.js";
import { regroup, type Sighting } from "./groups.js";
import { identify, portablePath } from "./identity.js";
import type { BuildError, Merge, Tracked } from "./types.js";

const MAX_RESOLVED = 1000;

function observed({ file, line, column, message, severity, checker, test }: Diagnostic): Omit<Diagnostic, "code"> {
  return { file, line, column, message, severity, ...(checker && { checker }), ...(test && { test }) };
}

function withoutOldest(errors: BuildError[]): BuildError[] {
  const spare = errors
    .filter((error) => !isOpen(error) && !error.notes?.length && error.related_task === undefined)
    .sort((a, b) => Number(a.last_seen > b.last_seen) - Number(a.last_seen < b.last_seen));
  const dropped = new Set(spare.slice(0, -MAX_RESOLVED));
  return errors.filter((error) => !dropped.has(error));
}

/** Brings the draft up to date with one build, in place. */
export function mergeReport(draft: Tracked, report: BuildReport, now: string): Merge {
  const { book, tracking } = draft;
  const merge: Merge = { book, added: [], resolved: [], reopened: [] };
  if (report.diagnostics.length === 0 && (report.ending !== "passed" || !book.errors.some(isOpen))) return merge;

  const marks = new Map(Object.entries(tracking.marks));
  const matches = identify(book.errors, report.diagnostics);
  const present = new Set(matches.values());
  for (const error of book.errors) {
    if (error.status === "resolved" || present.has(error)) continue;
    const { checker, test, error_code: code, command_id: commandId } = error;
    if (!report.hasReached({ file: portablePath(error.file), code, checker, test, commandId })) continue;
    if (error.status !== "active") marks.set(error.id, error.status);
    error.status = "resolved";
    merge.resolved.push(error);
  }

  const causeOf = causeFinder(report.diagnostics);
  const sightings = report.diagnostics.map((diagnostic): Sighting => {
    let error = matches.get(diagnostic);
    if (!error) {
      const id = `error_${tracking.next_error++}`;
      error = { id, ...observed(diagnostic), status: "active", first_seen: now, last_seen: now };
      book.errors.push(error);
      merge.added.push(error);
    } else if (!isOpen(error)) {
      error.status = marks.get(error.id) ?? "active";
      merge.reopened.push(error);
    }
    Object.assign(error, observed(diagnostic), { last_seen: now }, diagnostic.code && { error_code: diagnostic.code });
    if (report.commandId) error.command_id = report.commandId;
    return { error, cause: causeOf(diagnostic) };
  });

  book.errors = withoutOldest(book.errors);
  const resolved = new Set(book.errors.filter((error) => !isOpen(error)).map(({ id }) => id));
  tracking.marks = Object.fromEntries([...marks].filter(([id]) => resolved.has(id)));
  regroup(draft, sightings);
  book.error_count = countOf(book.errors);
  book.last_updated = now;
  return merge;
}
