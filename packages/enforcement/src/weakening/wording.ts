import type { Weakening } from "./types.js";

const MAX_NAMED = 3;

const WHAT_HAPPENED: Record<Weakening["kind"], string> = {
  removed: "removed",
  skipped: "skipped",
  failing: "expected to fail:",
  only: "`.only` on",
  assertions: "assertions taken out of",
  config: "",
};

/** One line for each file, such as `a.test.js: skipped "adds", "subtracts"`. */
export function describeWeakenings(found: readonly Weakening[]): string[] {
  const paths = new Set(found.map(({ path }) => path));

  return [...paths].map((path) => {
    const inFile = found.filter((weakening) => weakening.path === path);
    const kinds = new Set(inFile.map(({ kind }) => kind));

    const parts = [...kinds].map((kind) => {
      const subjects = inFile.filter((weakening) => weakening.kind === kind).map(({ subject }) => subject);
      const named = subjects.slice(0, MAX_NAMED).map((subject) => (kind === "config" ? subject : `"${subject}"`));
      const more = subjects.length > MAX_NAMED ? ` and ${subjects.length - MAX_NAMED} more` : "";
      return `${WHAT_HAPPENED[kind]} ${named.join(", ")}${more}`.trim();
    });
    return `${path}: ${parts.join("; ")}`;
  });
}
