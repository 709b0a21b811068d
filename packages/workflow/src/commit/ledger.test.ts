import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ChangeTracker, Workspace } from "@idumb/core";
import { expect, test } from "vitest";
import { TaskLedger } from "./index.js";
import { repository } from "./testing/repository.js";

function task() {
  const repo = repository();
  const ledger = () => new TaskLedger(new Workspace(repo.root), 1);
  const edit = async (path: string, text: string, isCertain = true, session = "s") => {
    const tracker = new ChangeTracker(repo.root);
    await tracker.begin({ id: "1", owner: session, paths: [path], isExact: true });
    repo.write(path, text);
    const changes = (await tracker.end("1")).map((change) => ({ ...change, isCertain }));
    await ledger().record(changes, session);
  };
  return { ...repo, ledger, edit };
}

test("others' edits make a file mixed until it is clean", async () => {
  const { write, git, ledger, edit } = task();
  write("a", "user");
  await edit("a", "1");
  await edit("b", "1");
  await edit("b", "2");
  expect(await ledger().survey()).toMatchObject({ own: ["b"], mixed: ["a"] });
  write("b", "user");
  expect((await ledger().survey()).mixed).toEqual(["a", "b"]);
  await edit("b", "3");
  git("commit", "-m", "User", "a");
  await edit("a", "2");
  expect(await ledger().survey()).toMatchObject({ own: ["a"], mixed: ["b"] });
});

test("doubt, absorbing, forgetting and notes", async () => {
  const { write, ledger, edit } = task();
  await edit("a", "1", false);
  expect((await ledger().survey()).uncertain).toEqual(["a"]);
  await edit("a", "2", false, "other");
  expect((await ledger().survey()).uncertain).toEqual(["a"]);
  await ledger().claim(["a"]);
  write("a", "formatted");
  await ledger().absorb(["a"]);
  expect((await ledger().survey()).own).toEqual(["a"]);
  await ledger().annotate({ failedBefore: true });
  await ledger().annotate({ completedAt: "x" });
  await ledger().forget(["a"]);
  expect((await ledger().survey()).own).toEqual([]);
  expect(await ledger().notes()).toEqual({ failedBefore: true, completedAt: "x" });
});

test("keys that a later version wrote are kept", async () => {
  const { root, write, edit } = task();
  const files = [{ path: "a", seen: [], isMixed: false, isCertain: true, witness: "s", later: 1 }];
  const notes = { sorries: [{ file: "A.lean", line: 1, declaration: "t", later: 2 }] };
  write(".idumb/tasks/1.json", JSON.stringify({ version: 1, files, notes }));
  await edit("a", "1");
  const saved = JSON.parse(readFileSync(join(root, ".idumb/tasks/1.json"), "utf8"));
  expect(saved).toMatchObject({ files: [{ seen: [expect.any(String)], later: 1 }], notes });
});
