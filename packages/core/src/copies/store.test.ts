import { mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { Workspace } from "../workspace.js";
import { CopyFolder } from "./folder.js";
import { COPY_LIMITS, whyTooLarge } from "./limits.js";
import { prune } from "./prune.js";
import { restoreCopy } from "./restore.js";
import { CopyStore, type Stored } from "./store.js";

function scratch() {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "idumb-copies-")));
  onTestFinished(() => {
    vi.useRealTimers();
    rmSync(root, { recursive: true, force: true });
  });

  const problems: string[] = [];
  const open = () => new CopyStore(new Workspace(root, { onProblem: (problem) => problems.push(problem) }));
  const folder = new CopyFolder(join(root, ".idumb", "copies"));

  const save = async (name: string, content: string | Uint8Array): Promise<Stored> => {
    writeFileSync(join(root, name), content);
    const { copy } = await open().save({ paths: [join(root, name)], commits: [] }, name);
    return { copy, folder } as Stored;
  };
  const commands = async () => (await open().all()).map(({ copy }) => copy.command);

  return { root, problems, open, folder, save, commands };
}

test("any bytes under any name come back, and equal content is stored once", async () => {
  const { root, open, folder, save } = scratch();
  const names = fc.stringMatching(/^[-a-z *"\\\n:é]{1,12}$/);
  const distinct = new Set<string>();

  const property = fc.asyncProperty(names, fc.uint8Array({ maxLength: 3 }), async (name, bytes) => {
    const stored = await save(name, bytes);
    distinct.add(bytes.join());
    rmSync(join(root, name));

    await restoreCopy(open(), stored);
    expect(readFileSync(join(root, name))).toEqual(Buffer.from(bytes));
  });
  await fc.assert(property, { seed: 19, numRuns: 30 });

  expect(readdirSync(folder.content)).toHaveLength(distinct.size);
});

test("old copies go, then the oldest that do not fit, and with them only their own content", async () => {
  const { folder, save, commands } = scratch();
  vi.useFakeTimers({ toFake: ["Date"] });

  for (const [days, name, content] of [
    [0, "expired", "shared"],
    [15, "oldest", "1234567"],
    [1, "older", "shared"],
    [1, "newest", "shared"],
  ] as const) {
    vi.advanceTimersByTime(days * 86_400_000);
    await save(name, content);
  }
  expect(await commands()).toEqual(["newest", "older", "oldest"]);

  await prune(folder, 14, 10);
  expect(await commands()).toEqual(["newest", "older"]);
  expect([readdirSync(folder.list).length, readdirSync(folder.content).length]).toEqual([2, 1]);
});

test("saving beside pruning loses no content", async () => {
  const { open, folder, save } = scratch();
  const names = ["a", "b", "c", "d", "e"];
  await save("first", "first");

  await Promise.all(names.flatMap((name) => [save(name, name), open().tidy()]));

  expect(readdirSync(folder.content)).toHaveLength(names.length + 1);
});

test("a file past the limit is named and left out, and is never overwritten", async () => {
  const { root, open, save } = scratch();
  const stored = await save("data.db", "small");
  const keep = { paths: [join(root, "data.db")], commits: [] };
  expect(whyTooLarge(keep)).toBeUndefined();

  truncateSync(join(root, "data.db"), COPY_LIMITS.fileBytes + 1);
  expect(whyTooLarge(keep)).toBe("data.db is larger than 100 MB");
  expect(await open().save(keep, "rm")).toEqual({ copy: undefined, skipped: ["data.db"] });
  expect((await restoreCopy(open(), stored)).failures).toEqual([
    { name: "data.db", why: expect.stringContaining("too large") },
  ]);
});

test("a precaution whose time is up names what it left out", async () => {
  const { root, open } = scratch();
  writeFileSync(join(root, "late"), "late");

  const precaution = { head: undefined, limits: COPY_LIMITS, timeoutMs: 0 };
  const saved = await open().save({ paths: [join(root, "late")], commits: [] }, "make", precaution);

  expect(saved).toEqual({ copy: undefined, skipped: ["late"] });
});

test("damage is named, and costs only the copy that it hit", async () => {
  const { root, problems, open, folder, save, commands } = scratch();
  const torn = await save("torn", "one");
  const rotten = await save("rotten", "two");

  writeFileSync(join(folder.list, `${torn.copy.id}.json`), "{");
  writeFileSync(join(folder.content, rotten.copy.files[0]?.content ?? ""), "owt");
  writeFileSync(join(root, "rotten"), "now");

  expect(await commands()).toEqual(["rotten"]);
  expect(problems).toEqual([expect.stringContaining(torn.copy.id)]);
  expect((await restoreCopy(open(), rotten)).failures).toMatchObject([{ why: expect.stringContaining("damaged") }]);
  expect(readFileSync(join(root, "rotten"), "utf8")).toBe("now");
});

test("of the precautions that nobody settled, only what was lost is kept", async () => {
  const { root, open } = scratch();
  const paths = ["lost", "safe"].map((name) => join(root, name));
  const precaution = { head: undefined, limits: COPY_LIMITS, timeoutMs: 60_000 };
  vi.useFakeTimers({ toFake: ["Date"] });

  for (const path of paths) writeFileSync(path, path);
  await open().save({ paths, commits: [] }, "harmful", precaution);
  rmSync(join(root, "lost"));
  await open().save({ paths, commits: [] }, "harmless", precaution);

  vi.advanceTimersByTime(3 * 3_600_000);
  await open().tidy();

  const [{ copy }, ...others] = (await open().all()) as [Stored];
  expect([copy.command, copy.files.length, others]).toEqual(["harmful", 1, []]);
  expect(String(await open().contentOf(copy, "lost"))).toBe(paths[0]);
});
