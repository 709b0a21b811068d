import { rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import fc from "fast-check";
import { expect, test } from "vitest";
import { COUNTER, counter, increment } from "./testing/counter.js";
import { project } from "./testing/project.js";

const file = (count: unknown): string => `{\n  "version": 2,\n  "count": ${count}\n}\n`;

function setup(content?: string | Buffer) {
  const p = project(content === undefined ? {} : { [COUNTER]: content });
  const copies = (kind: string) =>
    p
      .list(".idumb/backups")
      .filter((name) => name.includes(kind))
      .map((name) => p.get(`.idumb/backups/${name}`));
  return { ...p, copies, store: p.storage.store(COUNTER, counter), fresh: () => p.open().store(COUNTER, counter) };
}

test("reading creates no .idumb, and an update without a change creates no file", async () => {
  const p = setup();
  p.put("other.json", file(1));
  expect(await p.store.read()).toEqual({ count: 0 });
  expect(await p.storage.store("other.json", counter).read()).toEqual({ count: 1 });
  await p.storage.recover();
  expect(p.list(".")).toEqual(["other.json"]);
  await p.store.update((current) => current);
  expect(p.get(COUNTER)).toBeUndefined();
});

test("writes the version first and keeps unknown keys", async () => {
  const p = setup('{"count":1,"theirs":true,"version":2}');
  expect(await p.store.update(increment)).toEqual({ count: 2, theirs: true });
  expect(p.get(COUNTER)).toBe('{\n  "version": 2,\n  "count": 2,\n  "theirs": true\n}\n');
});

test("gives the same object until the file changes, and sees every same-sized edit at once", async () => {
  const p = setup();
  const written = await p.store.update(increment);
  expect(await p.store.read()).toBe(written);
  await sleep(40);
  expect(await p.store.read()).toBe(written);
  expect(await p.store.read()).toBe(written);
  for (let count = 10; count < 50; count++) {
    p.put(COUNTER, file(count));
    expect(await p.store.read()).toEqual({ count });
  }
});

test.each([
  ["a same-sized edit", (p) => p.put(COUNTER, file(7)), 7],
  ["a removal", (p) => rmSync(join(p.storage.root, COUNTER)), 0],
])("%s just after the store's own write is seen later on", async (_, edit, count) => {
  const p = setup();
  await p.store.update(increment);
  edit(p);
  // By now the edit is old enough to have a stamp.
  await sleep(40);
  expect(await p.store.read()).toEqual({ count });
});

test("a change that throws or is invalid leaves the file, and the lock is released", async () => {
  const p = setup(file(1));
  await expect(p.store.update(() => Promise.reject(new Error("no")))).rejects.toThrow("no");
  await expect(p.store.update(() => ({ count: Number.NaN }))).rejects.toThrow(/invalid data.*count/);
  expect(await p.store.update(increment)).toEqual({ count: 2 });
});

test.each([
  ["BOM and CRLF", Buffer.from(`\uFEFF${file(7).replaceAll("\n", "\r\n")}`)],
  ["UTF-16 LE", Buffer.from(`\uFEFF${file(7)}`, "utf16le")],
  ["UTF-16 BE", Buffer.from(`\uFEFF${file(7)}`, "utf16le").swap16()],
])("reads %s like a clean file", async (_, bytes) => {
  const p = setup(bytes);
  expect(await p.store.read()).toEqual({ count: 7 });
  expect(p.reports).toEqual([]);
});

test("refuses a newer version and leaves it alone", async () => {
  const p = setup('{"version":3}');
  const refusal = { kind: "storage", message: expect.stringContaining("newer iDumb") };
  await expect(p.store.read()).rejects.toMatchObject(refusal);
  await expect(p.store.update(increment)).rejects.toMatchObject(refusal);
  expect(p.get(COUNTER)).toBe('{"version":3}');
});

test.each([
  ['{"version":2,"cou', "not valid JSON"],
  ["", "empty"],
  ["[]", "not a JSON object"],
  ['{"version":2,"count":1,"notes":["a",5]}', "notes.1"],
])("sets %j aside and restores the latest write, reporting once", async (damage, cause) => {
  const p = setup();
  await p.store.update(increment);
  await p.store.update(increment);
  p.put(COUNTER, damage);
  expect(await Promise.all([p.fresh().read(), p.fresh().read()])).toEqual([{ count: 2 }, { count: 2 }]);
  expect(p.get(COUNTER)).toBe(file(2));
  expect(p.reports).toEqual([expect.stringContaining(cause)]);
  expect(p.reports[0]).toContain(COUNTER);
  expect(p.get(/copy is (.+)\.$/.exec(p.reports[0] ?? "")?.[1] ?? "")).toBe(damage);
});

test("keeps every damaged copy, and starts empty without a backup", async () => {
  const p = setup("first");
  expect(await p.store.update(increment)).toEqual({ count: 1 });
  p.put(COUNTER, "second");
  await p.store.read();
  expect(p.copies("damaged").sort()).toEqual(["first", "second"]);
});

test("restores a state that was only ever read", async () => {
  const p = setup();
  await p.store.update(increment);
  p.put(COUNTER, file(40));
  await p.store.read();
  p.put(COUNTER, "{");
  expect(await p.fresh().read()).toEqual({ count: 40 });
});

test("leaves a merge conflict in place until it is resolved", async () => {
  const p = setup();
  await p.store.update(increment);
  const conflict = `<<<<<<< HEAD\n${file(1)}=======\n${file(5)}>>>>>>> theirs\n`;
  p.put(COUNTER, conflict);
  const store = p.fresh();
  expect([await store.read(), await store.read()]).toEqual([{ count: 1 }, { count: 1 }]);
  await expect(store.update(increment)).rejects.toThrow("merge conflict");
  expect(p.reports).toEqual([expect.stringContaining("merge conflict")]);
  expect(p.get(COUNTER)).toBe(conflict);
  p.put(COUNTER, file(5));
  expect(await store.update(increment)).toEqual({ count: 6 });
});

test("migrates on reading, keeps the original at the first rewrite, and treats the unrecognisable as damaged", async () => {
  const old = '{"version":"1.0.0","total":4}';
  const p = setup(old);
  const store = p.storage.store(COUNTER, {
    ...counter,
    migrate(raw) {
      if (!("total" in raw)) throw new Error("no total");
      return { count: raw.total };
    },
  });
  expect(await store.read()).toEqual({ count: 4 });
  expect(p.get(COUNTER)).toBe(old);
  await store.update(increment);
  expect([p.get(COUNTER), p.copies("original")]).toEqual([file(5), [old]]);
  p.put(COUNTER, "{}");
  expect(await store.read()).toEqual({ count: 5 });
  expect(p.reports).toEqual([expect.stringContaining("no total")]);
});

test.each([COUNTER, ".idumb"])("deleting %s empties the store, and writing goes on", async (name) => {
  const p = setup();
  await p.store.update(increment);
  rmSync(p.path(name), { recursive: true });
  expect(await p.store.read()).toEqual({ count: 0 });
  expect(await p.store.update(increment)).toEqual({ count: 1 });
  expect(p.get(".idumb/.gitignore")).toContain("*");
});

test("any text survives a write, and then truncation anywhere", async () => {
  const notes = fc.array(fc.oneof(fc.string({ unit: "binary" }), fc.constant("\n<<<<<<< HEAD\n")));
  await fc.assert(
    fc.asyncProperty(notes, fc.nat(), async (notes, cut) => {
      const p = setup();
      await p.store.update(() => ({ count: 1, notes }));
      const bytes = Buffer.from(p.get(COUNTER) ?? "");
      p.put(COUNTER, bytes.subarray(0, cut % (bytes.length - 1)));
      expect(await p.fresh().read()).toEqual({ count: 1, notes });
      expect(p.copies("damaged")).toHaveLength(1);
    }),
    { seed: 1, numRuns: 15 },
  );
});
