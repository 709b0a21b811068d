import fc from "fast-check";
import { expect, test } from "vitest";
import { Authorship } from "./authorship.js";
import { ABSENT } from "./fingerprint.js";
import type { RecordedCall, RecordedChange } from "./session-record.js";

const pathArbitrary = fc.constantFrom("a", "b", "c");
const eventArbitrary = fc.record({
  kind: fc.constantFrom("user edits", "agent edits", "script edits", "agent removes", "agent moves"),
  path: pathArbitrary,
  target: pathArbitrary,
});

test("a file is the agents' exactly when nobody else has had a hand in it", () => {
  const property = fc.property(fc.array(eventArbitrary, { maxLength: 20 }), (events) => {
    const disk = new Map<string, { fingerprint: string; isTheirs: boolean }>();
    const calls: RecordedCall[] = [];

    for (const [at, { kind, path, target }] of events.entries()) {
      const old = disk.get(path);
      const before = old?.fingerprint ?? ABSENT;
      const files: RecordedChange[] = [];

      if (kind.endsWith("edits")) {
        const isCertain = kind === "agent edits";
        disk.set(path, { fingerprint: `${at}`, isTheirs: isCertain && (old?.isTheirs ?? true) });
        if (kind !== "user edits") files.push({ path, before, after: `${at}`, isCertain });
      } else if (old) {
        disk.delete(path);
        files.push({ path, before, after: ABSENT, isCertain: true });

        if (kind === "agent moves" && target !== path) {
          const replaced = disk.get(target)?.fingerprint ?? ABSENT;
          disk.set(target, old);
          files.push({ path: target, before: replaced, after: before, isCertain: true });
        }
      }
      calls.push({ at, session: "s", files });
    }

    const authorship = new Authorship(calls);
    for (const [path, { fingerprint, isTheirs }] of disk) {
      expect(authorship.trace({ path, fingerprint }).isTheirs).toBe(isTheirs);
    }
  });

  fc.assert(property, { seed: 1, numRuns: 500 });
});
