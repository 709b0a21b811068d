import { basename } from "node:path";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { interceptWrites, systemError } from "./testing/faults.js";
import { project, workers } from "./testing/project.js";

const BEFORE = { a: "old a", c: "old c" };
const OLD = ["old a", undefined, "old c"];
const NEW = ["new a", "new b", "new c"];

function setup() {
  const p = project(BEFORE);
  return { ...p, state: () => ["a", "sub/b", "c"].map(p.get) };
}

test("a crash before any filesystem step recovers to all or nothing", async () => {
  const start = workers();
  const outcomes = new Set<string>();
  for (let step = 1, code = null; code === null; step++) {
    const p = setup();
    ({ code } = await start("transact", p.root, step).ended);
    const torn = p.get("a") === "new a" && p.get("c") === "old c";
    await p.storage.recover();
    expect([OLD, NEW], `step ${step}`).toContainEqual(p.state());
    if (torn) expect(p.reports).toEqual([expect.stringContaining("was finished")]);
    outcomes.add(`${code ?? "killed"}: ${torn ? "torn" : p.get("a")}`);
    await p.storage.transact(async () => ({ writes: { a: "next" }, result: null }));
    expect([p.list(".idumb"), p.list(".idumb/tmp")]).toEqual([[".gitignore", "locks", "tmp"], []]);
  }
  expect([...outcomes]).toEqual(["killed: old a", "killed: new a", "killed: torn", "0: new a"]);
});

test.each([
  { edit: "c", want: ["old a", undefined, "mine"], outcome: "undone" },
  { edit: "a", want: ["mine", "new b", "new c"], outcome: "finished" },
])("recovery keeps an edit to $edit, and the rest is $outcome", async ({ edit, want, outcome }) => {
  const p = setup();
  await workers()("transact", p.root, "c").ended;
  p.put(edit, "mine");
  await p.storage.transact(async () => ({ writes: {}, result: null }));
  expect(p.state()).toEqual(want);
  expect(p.reports).toEqual([expect.stringMatching(`was ${outcome}. Kept as edited.*: ${edit}`)]);
});

test("a crash while undoing is undone in turn", async () => {
  const p = setup();
  const start = workers();
  await start("transact", p.root, "c").ended;
  p.put("c", "mine");
  expect(await start("recover", p.root, "a").ended).toMatchObject({ code: null });
  await p.storage.recover();
  expect(p.state()).toEqual(["old a", undefined, "mine"]);
});

test("a failure on the last file takes back the earlier ones", async () => {
  const p = setup();
  onTestFinished(
    await interceptWrites((call, [, to]) => {
      if (call === "renameSync" && basename(String(to)) === "c") throw systemError("EACCES");
    }),
  );
  const writes = { a: "new a", "sub/b": "new b", c: "new c" };
  await expect(p.storage.transact(async () => ({ writes, result: null }))).rejects.toThrow(/c: permission is denied/);
  await p.storage.recover();
  expect(p.state()).toEqual(OLD);
});

test("an edit to a file that was only read runs the plan again", async () => {
  const p = setup();
  let runs = 0;
  const result = await p.storage.transact(async (read) => {
    const a = await read("a");
    if (++runs === 1) p.put("a", "mine");
    return { writes: { c: `${a}!` }, result: runs };
  });
  expect([result, p.get("c")]).toEqual([2, "mine!"]);
});

test("an edit in the middle of the commit is built on, not overwritten", async () => {
  const p = setup();
  onTestFinished(
    await interceptWrites((call, [, to]) => {
      if (call === "renameSync" && basename(String(to)) === "a") p.put("c", "mine");
    }),
  );
  await p.storage.transact(async (read) => ({
    writes: { a: `${await read("a")}!`, c: `${await read("c")}!` },
    result: null,
  }));
  expect(p.state()).toEqual(["old a!", undefined, "mine!"]);
});

test("gives up on a file that keeps changing", async () => {
  const p = setup();
  const run = p.storage.transact(async (read) => {
    p.put("a", `${await read("a")}.`);
    return { writes: { c: "new c" }, result: null };
  });
  await expect(run).rejects.toThrow("a kept changing");
  expect(p.get("c")).toBe("old c");
});

test("refuses a file that is too large or not UTF-8", async () => {
  const p = project({ big: "12345", latin: Buffer.from("caf\xe9", "latin1") });
  const read = (name: string, limit?: number) =>
    p.storage.transact(async (read) => ({ writes: {}, result: await read(name, limit) }));
  expect([await read("big", 5), await read("absent", 5)]).toEqual(["12345", undefined]);
  await expect(read("big", 4)).rejects.toThrow("big is too large");
  await expect(read("latin")).rejects.toThrow("latin is not valid UTF-8");
});

test("any text is kept exactly, with its BOM and CRLF", async () => {
  await fc.assert(
    fc.asyncProperty(fc.string({ unit: "binary" }), async (body) => {
      const text = `\uFEFF${body}\r\n`;
      const p = project({ a: text });
      await p.storage.transact(async (read) => ({ writes: { a: `${await read("a")}+` }, result: null }));
      expect(p.get("a")).toBe(`${text}+`);
    }),
    { seed: 3, numRuns: 25 },
  );
});
