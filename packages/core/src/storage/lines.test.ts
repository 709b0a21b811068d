import fc from "fast-check";
import { expect, test } from "vitest";
import * as z from "zod";
import { FileLog, Journal } from "./index.js";
import { project, workers } from "./testing/project.js";

const JOURNAL = ".idumb/journal.jsonl";

test("a journal keeps each process's entries, in order", async () => {
  const p = project();
  const start = workers();
  await Promise.all(["a", "b", "c"].map((name) => start("append", p.root, name).ended));
  const entries = await new Journal(p.storage, JOURNAL, z.string()).read();
  for (const name of ["a", "b", "c"]) {
    expect(entries.filter((entry) => entry[0] === name)).toEqual(Array.from({ length: 25 }, (_, n) => `${name}:${n}`));
  }
});

test("a torn or foreign line costs only itself", async () => {
  const p = project({ [JOURNAL]: '"one"\n42\n"tw' });
  const journal = new Journal(p.storage, JOURNAL, z.string().min(1));
  expect(await journal.read()).toEqual(["one"]);
  await journal.append("three");
  await expect(journal.append("")).rejects.toThrow("invalid data");
  expect(await journal.read()).toEqual(["one", "three"]);
});

test("a rotated journal is a bounded tail of what was appended, no shorter than the limit", async () => {
  const size = (entries: string[]): number => Buffer.byteLength(entries.map((e) => `${JSON.stringify(e)}\n`).join(""));
  await fc.assert(
    fc.asyncProperty(fc.array(fc.string({ unit: "binary", maxLength: 5 }), { minLength: 10 }), async (entries) => {
      const journal = new Journal(project().storage, JOURNAL, z.string(), { maxBytes: 40 });
      for (const entry of entries) await journal.append(entry);
      const kept = await journal.read();
      expect(kept).toEqual(entries.slice(-kept.length));
      expect(size(kept)).toBeGreaterThanOrEqual(Math.min(40, size(entries)));
      expect(size(kept)).toBeLessThan(2 * (40 + 33));
    }),
    { seed: 4, numRuns: 15 },
  );
});

test("the log keeps its order, indents continued lines and rotates", async () => {
  const p = project();
  const log = new FileLog(p.storage, { maxBytes: 60 });
  log.write("info", "one");
  log.write("warn", "two\nlines");
  log.write("error", "three");
  await log.flush();
  expect(p.get(".idumb/logs/idumb.log.1")).toMatch(/^\S+ INFO \[\d+\] one\n\S+ WARN \[\d+\] two\n {2}lines\n$/);
  expect(p.get(".idumb/logs/idumb.log")).toMatch(/^\S+ ERROR \[\d+\] three\n$/);
});
