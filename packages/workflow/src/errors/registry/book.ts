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

export function bucketsOf<T>(items: Iterable<T>, keyOf: (item: T) => string): Map<string, T[]> {
  const buckets = new Map<string, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    const bucket = buckets.get(key);
    if (bucket) bucket.push(item);
    else buckets.set(key, [item]);
  }
  return buckets;
}
