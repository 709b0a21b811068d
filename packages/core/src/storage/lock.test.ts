import { utimesSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { Disk } from "./disk.js";
import { flatName } from "./files.js";
import { withLock } from "./lock.js";
import { ownedName } from "./owner.js";
import { COUNTER, counter, increment } from "./testing/counter.js";
import { interceptWrites, systemError } from "./testing/faults.js";
import { project, workers } from "./testing/project.js";

const work = async (): Promise<string> => "ran";

test("8 processes making 50 updates each lose nothing", async () => {
  const p = project();
  const start = workers();
  const ends = await Promise.all(Array.from({ length: 8 }, () => start("count", p.root, 50).ended));
  expect(new Set(ends.flatMap(({ lines }) => lines)).size).toBe(400);
  expect(await p.storage.store(COUNTER, counter).read()).toEqual({ count: 400 });
});

test("after kill -9 the state is the old or the new one, and the next writer goes on and tidies up", async () => {
  const p = project();
  const start = workers();
  for (const delay of fc.sample(fc.nat(30), { seed: 2, numRuns: 8 })) {
    const worker = start("count", p.root, 1e6);
    await worker.started;
    await sleep(delay);
    worker.kill();
    const confirmed = Number((await worker.ended).lines.at(-1));
    const store = p.open().store(COUNTER, counter);
    const { count } = await store.read();
    expect([confirmed, confirmed + 1]).toContain(count);
    expect(await store.update(increment)).toEqual({ count: count + 1 });
    expect([p.reports, p.list(".idumb/tmp"), p.list(".idumb/locks")]).toEqual([[], [], []]);
  }
});

test("a living holder is never evicted, and the timeout names it", async () => {
  const p = project();
  const holder = workers()("hold", p.root);
  const pid = String(await holder.started).trim();
  await expect(withLock(new Disk(p.root), '"held"', work, 100)).rejects.toThrow(`held by process ${pid}`);
  const waiting = p.storage.withLock("held", work);
  holder.kill();
  expect(await waiting).toBe("ran");
});

test("taking a lock inside itself fails instead of hanging", async () => {
  const disk = new Disk(project().root);
  await expect(withLock(disk, "x", () => withLock(disk, "x", work, 20))).rejects.toThrow("this process");
  expect(await withLock(disk, "x", work)).toBe("ran");
});

test.runIf(process.platform === "linux")("a reused pid does not keep a lock alive", async () => {
  const p = project({ [`.idumb/locks/${flatName("x")}/${ownedName().replace(/-\d+/, "-1")}`]: "" });
  expect(await withLock(new Disk(p.root), "x", work, 100)).toBe("ran");
});

test("a holder in another container keeps the lock until it falls silent", async () => {
  const token = `.idumb/locks/${flatName("x")}/4194305-1-1-${"0".repeat(16)}`;
  const p = project({ [token]: "" });
  await expect(withLock(new Disk(p.root), "x", work, 20)).rejects.toThrow("Gave up");
  utimesSync(p.path(token), 1, 1);
  expect(await withLock(new Disk(p.root), "x", work, 20)).toBe("ran");
});

test("where start times are unknown, a living pid keeps the lock only until it falls silent", async () => {
  const token = `.idumb/locks/${flatName("x")}/${ownedName().replace(/-\d+/, "-0")}`;
  const p = project({ [token]: "" });
  await expect(withLock(new Disk(p.root), "x", work, 20)).rejects.toThrow("Gave up");
  utimesSync(p.path(token), 1, 1);
  expect(await withLock(new Disk(p.root), "x", work, 20)).toBe("ran");
});

test.each(["EPERM", "EBUSY"])("writes go through when every rename first fails with %s", async (code) => {
  const p = project({ "a.txt": "old" });
  let renames = 0;
  const refuseTwoInThree = (call: string): void => {
    if (call.startsWith("rename") && ++renames % 3 !== 0) throw systemError(code);
  };
  onTestFinished(await interceptWrites(refuseTwoInThree));

  await p.storage.store(COUNTER, counter).update(increment);
  await p.storage.transact(async () => ({ writes: { "a.txt": "new", "b.txt": "new" }, result: undefined }));

  expect(await p.open().store(COUNTER, counter).read()).toEqual({ count: 1 });
  expect([p.get("a.txt"), p.get("b.txt"), renames > 9]).toEqual(["new", "new", true]);
});

test("a rename that is refused for good is reported, and the file stays", async () => {
  const p = project({ "a.txt": "old" });
  const refuse = (call: string): void => {
    if (call === "rename") throw systemError("EPERM");
  };
  onTestFinished(await interceptWrites(refuse));

  await expect(p.storage.write("a.txt", "new")).rejects.toThrow(/a\.txt.*EPERM/);
  expect([p.get("a.txt"), p.list(".idumb/tmp")]).toEqual(["old", []]);
});
