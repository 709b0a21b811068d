import type { BuildError, ErrorBook, ErrorGroup } from "./types.js";

export function isOpen(error: BuildError): boolean {
  return error.status !== "resolved";
}

export function countOf(errors: BuildError[]): number {
  return errors.filter((error) => isOpen(error) && error.severity === "error").length;
}

/** Blocked and deferred errors are open too. */
export function openErrorsOf(book: ErrorBook, group: ErrorGroup): BuildError[] {
  const ids = new Set(group.error_ids);
  return book.errors.filter((error) => ids.has(error.id) && isOpen(error));
}
