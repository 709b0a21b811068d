import type { Loss } from "./loss.js";

/**
 * What `possible` takes away beyond `known`, as losses that are worth a copy and no question. What no copy can hold
 * is left out.
 */
export function doubtfulBeyond<Found extends Loss>(known: readonly Loss[], possible: readonly Found[]): Found[] {
  const discarded = new Set(
    known.flatMap((loss) => (loss.kind === "files" && loss.how === "discards" ? loss.paths : [])),
  );
  const commits = new Set(known.flatMap((loss) => (loss.kind === "commits" ? loss.commits.map(({ id }) => id) : [])));
  const named = new Set(known.flatMap((loss) => (loss.kind === "files" ? loss.paths : [])));

  return possible.flatMap((loss): Found[] => {
    if (loss.kind === "commits") return loss.commits.some(({ id }) => !commits.has(id)) ? [loss] : [];
    if (loss.kind !== "files") return [];

    const counted = loss.how === "discards" ? discarded : named;
    const others = loss.paths.filter((path) => !counted.has(path));
    return others.length > 0 ? [{ ...loss, paths: others, isDoubtful: true }] : [];
  });
}
