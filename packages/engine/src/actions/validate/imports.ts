import type { Context } from "../context.js";
import { importDrift } from "../import/drift.js";
import type { Finding } from "./finding.js";

/** Finds the imported rules whose lines have changed, and the files that can no longer be compared. */
export async function outdatedImports(context: Context): Promise<Finding[]> {
  const { drifted, problems } = await importDrift(context);

  const outdated = drifted.map(({ id, message }) => ({
    code: "STALE",
    key: `outdated import ${id}`,
    message: `Anchor ${id} is out of date: ${message}`,
    fix: "It holds as it was imported. Run `idumb anchor import` to accept the change.",
  }));
  const unreadable = problems.map((message) => ({
    code: "VALIDATION_FAILED",
    message,
    fix: "Mend that file. Until then, its rules hold as they were imported.",
  }));

  return [...outdated, ...unreadable];
}
