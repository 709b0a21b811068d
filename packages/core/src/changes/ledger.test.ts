import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { runShell } from "../process/run.js";
import { Storage } from "../storage/index.js";
import { ChangeLedger, changeLedgerSchema } from "./ledger.js";
import { ChangeTracker } from "./tracker.js";

async function project() {
  const cwd = mkdtempSync(join(tmpdir(), "ledger-"));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  const sh = async (command) => expect(await runShell(command, { cwd })).toMatchObject({ code: 0 });
  await sh("git init -q; git config user.name t; git config user.email t@example.com");
  await sh("echo 1 | tee a b c; git add .; git commit -qm m");

  // A new ledger each time, as after a restart.
  const format = { version: 1, schema: changeLedgerSchema, empty: () => ({ files: [] }) };
  const ledger = () => new ChangeLedger(cwd, new Storage(cwd).store(".idumb/changes.json", format));
  const tracker = new ChangeTracker(cwd);
  const begin = (id, paths = []) => tracker.begin({ id, owner: "s", paths, isExact: false, isIndirect: true });
  const end = async (id) => ledger().record(await tracker.end(id), "s", id);
  const call = async (command, paths = []) => {
    await begin("call", paths);
    await sh(command);
    await end("call");
  };
  return { sh, ledger, tracker, begin, end, call };
}

test("it says whose content each uncommitted file has", async () => {
  const { sh, ledger, tracker, begin, call } = await project();
  await call("echo 2 | tee a b new", ["a", "b"]);
  await sh("echo mine | tee -a b c");

  await begin("next");
  const { files } = await tracker.uncommittedBefore("next");
  const owners = Object.fromEntries(await ledger().ownersOf(files));
  expect(owners).toEqual({ a: "own", b: "mixed", c: "user", new: "uncertain" });
});

test("the agent's file stays its own through a stash, and beside a longer call", async () => {
  const { ledger, begin, end, call } = await project();
  await begin("long");
  await call("echo 2 >a", ["a"]);
  await end("long");
  await call("git stash -q");
  await call("git stash pop -q");

  expect(await ledger().survey()).toEqual({ own: ["a"], mixed: [], uncertain: [] });
});

test("the changes of a call that never ended are found, and no claim adopts later ones", async () => {
  const { sh, ledger, tracker, begin } = await project();
  await sh("echo mine >c; sleep 0.05");
  await begin("killed", ["a"]);
  await ledger().open(await tracker.startOf("killed"));
  await sh("echo 2 | tee a new; rm b");

  await ledger().recover();
  await ledger().claim(["new"]);
  expect(await ledger().survey()).toEqual({ own: ["a"], mixed: [], uncertain: ["b", "new"] });

  await sh("echo later >later");
  await ledger().recover();
  expect((await ledger().survey()).uncertain).toEqual(["b", "new"]);
});
