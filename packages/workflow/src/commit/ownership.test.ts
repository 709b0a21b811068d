import fc from "fast-check";
import { expect, test } from "vitest";
import { type Entry, ownershipOf, withChange } from "./ownership.js";

test("a file is mixed exactly when someone else edited it since it was last clean", () => {
  const starts = fc.array(fc.constantFrom("clean", "task", "task", "user"), { maxLength: 80, size: "max" });
  const property = fc.property(starts, (rest) => {
    let entry: Entry | undefined;
    let isMixed = false;
    for (const [step, start] of ["clean", ...rest].entries()) {
      const before = start === "task" ? `v${step - 1}` : `${start}${step}`;
      entry = withChange(
        entry,
        { path: "a", before, after: `v${step}`, wasDirty: start !== "clean", isCertain: true },
        "s",
      );
      if (start !== "task") isMixed = start === "user";
      expect(ownershipOf(entry, `v${step}`)).toBe(isMixed ? "mixed" : "own");
      expect(entry.seen.length).toBeLessThanOrEqual(32);
    }
  });
  fc.assert(property, { seed: 1 });
});
