import { execFileSync } from "node:child_process";
import { chmodSync, lstatSync, statSync, symlinkSync } from "node:fs";
import { dirname } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { FileLog, type Storage } from "./index.js";
import { COUNTER, counter, increment } from "./testing/counter.js";
import { interceptWrites, systemError } from "./testing/faults.js";
import { project, workers } from "./testing/project.js";

const writers: Record<string, (storage: Storage, path: string, text: string) => Promise<unknown>> = {
  write: (storage, path, text) => storage.write(path, text),
  transact: (storage, path, text) => storage.transact(async () => ({ writes: { [path]: text }, result: null })),
};

test.each(Object.entries(writers))("%s keeps the mode and goes through links, dangling too", async (_, write) => {
  const p = project({ real: "old" });
  chmodSync(p.path("real"), 0o751);
  symlinkSync("real", p.path("link"));
  symlinkSync("later/file", p.path("dangling"));
  await write(p.storage, "link", "new");
  await write(p.storage, p.path("dangling"), "made");
  expect([p.get("real"), p.get("later/file")]).toEqual(["new", "made"]);
  expect(statSync(p.path("real")).mode & 0o777).toBe(0o751);
  expect(lstatSync(p.path("link")).isSymbolicLink()).toBe(true);
});

test.each(Object.entries(writers))("%s reaches another file system", async (_, write) => {
  const p = project({ "mount/file": "old" });
  onTestFinished(
    await interceptWrites((call, [from, to]) => {
      if (call === "renameSync" && dirname(String(from)) !== dirname(String(to))) throw systemError("EXDEV");
    }),
  );
  await write(p.storage, "mount/file", "new");
  expect([p.get("mount/file"), p.list("mount"), p.list(".idumb/tmp")]).toEqual(["new", ["file"], []]);
});

test("git sees only the shared files", async () => {
  const p = project({ ".idumb/brain/config.json": "{}", ".idumb/brain/styles/team/terse.md": "" });
  const git = (...args: string[]) => execFileSync("git", args, { cwd: p.root, encoding: "utf8" });
  git("init", "--quiet");
  for (const name of [COUNTER, ".idumb/brain/state.json", ".idumb/sessions/one/anchors.json", "specs/errors.json"]) {
    p.put(name, "damaged");
    await p.storage.store(name, counter).update(increment);
  }
  expect(await p.storage.withLock("held", async () => git("status", "--porcelain", "-uall").split("\n"))).toEqual([
    "?? .idumb/brain/anchors.json",
    "?? .idumb/brain/config.json",
    "?? .idumb/brain/styles/team/terse.md",
    "?? specs/errors.json",
    "",
  ]);
});

test.each([
  { content: '{"version":2,"count":3}', count: "3" },
  { content: "damaged", count: "0" },
])("a read-only folder holding $content can be read, and a write says why it cannot", async ({ content, count }) => {
  const p = project({ [COUNTER]: content });
  execFileSync("chmod", ["-R", "a=rX", p.root]);
  const { lines } = await workers()("unprivileged", p.root).ended;
  execFileSync("chmod", ["-R", "u+w", p.root]);
  expect(lines).toEqual([count, expect.stringContaining(`Cannot write ${p.path(".idumb")}: permission is denied`)]);
});

test("a disk that fills at any step gives one message and changes nothing", async () => {
  const p = project();
  const store = p.storage.store(COUNTER, counter);
  await store.update(increment);
  let room = 0;
  onTestFinished(
    await interceptWrites((call) => {
      if ((call === "writeFile" || call === "open") && room-- <= 0) throw systemError("ENOSPC");
    }),
  );
  for (let allowed = 0; allowed < 5; allowed++) {
    room = allowed;
    await expect(store.update(increment)).rejects.toMatchObject({
      kind: "storage",
      message: expect.stringMatching(/^Cannot write .*\.idumb.*: the disk is full/),
    });
    expect([await store.read(), p.list(".idumb/tmp")]).toEqual([{ count: 1 }, []]);
  }
  const log = new FileLog(p.storage);
  log.write("error", "lost");
  await expect(log.flush()).resolves.toBeUndefined();
  room = Number.POSITIVE_INFINITY;
  expect(await store.update(increment)).toEqual({ count: 2 });
});
