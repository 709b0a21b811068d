import fc from "fast-check";
import { expect, test } from "vitest";
import { type Entry, ownershipOf, withChange, withClaim } from "./ownership.js";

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

test("a file is never the agent's own while it holds an unclaimed edit that may be the user's", () => {
  const events = fc.array(fc.constantFrom("agent", "uncertain", "user", "commit"), { maxLength: 80, size: "max" });
  const property = fc.property(events, (all) => {
    let entry: Entry | undefined;
    let content = "start";
    let authors: string[] = [];

    for (const [step, event] of all.entries()) {
      const after = event === "commit" ? content : `v${step}`;
      if (event === "agent" || event === "uncertain") {
        const change = {
          path: "a",
          before: content,
          after,
          wasDirty: authors.length > 0,
          isCertain: event === "agent",
        };
        entry = withChange(entry, change, "s");
      }
      content = after;
      authors = event === "commit" ? [] : [...authors, event];

      if (!entry || authors.length === 0) continue;
      expect(ownershipOf(entry, content) === "own").toBe(authors.every((author) => author === "agent"));
      if (authors.includes("user")) expect(ownershipOf(withClaim(entry), content)).not.toBe("own");
    }
  });
  fc.assert(property, { seed: 1 });
});
