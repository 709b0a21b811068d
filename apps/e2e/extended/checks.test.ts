import { spawnSync } from "node:child_process";
import { chmodSync, cpSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import {
  bash,
  block,
  bundleFolder,
  hang,
  parallel,
  read,
  returns,
  task,
  until,
  useHost,
  write,
} from "../src/harness/index.js";

const host = useHost();

const TODO = { "TODO.md": "### 1. Retry\n- **Status**: [NOT STARTED]\n" };
const HANGS = "echo $$ >> .git/pids; exec sleep 120";
const HANGS_AFTER_WORK = `test ! -f new.txt || { ${HANGS}; }`;

const pidsIn = (project) => (project.exists(".git/pids") ? project.read(".git/pids").split("\n").filter(Boolean) : []);

/** A process that has ended stays listed, as Z, until its parent collects it. */
const isRunning = (pid) => /^\s*[^Z\s]/.test(spawnSync("ps", ["-o", "stat=", "-p", pid]).stdout.toString());

/** A builder that takes these steps, and from then on claims success. */
const builder = (...steps) => ({ "idumb-builder": (request, index) => steps[index] ?? returns()(request, index) });

test("removing the failing test script does not complete the task", async () => {
  const project = await host.project({ files: { ...TODO, "package.json": { scripts: { test: "exit 1" } } } });
  const session = await project.session();
  const turn = await session.command("implement", "1", { children: builder(write("package.json", "{}")) });

  expect(turn.child("idumb-builder").last.user).toMatch(/CHECK_FAILED[\s\S]*"test" of package.json .* is gone/);
  expect(project.read("TODO.md")).toContain("[BLOCKED]");
  expect(project.git("rev-list", "--count", "HEAD")).toBe("1");
});

test("a check that never ends is run twice, and the cause is named", async () => {
  const settings = { workflow: { checkCommand: HANGS, checkTimeoutSeconds: 1 } };
  const project = await host.project({ files: TODO, settings });
  await (await project.session()).command("implement", "1", { children: builder(write("new.txt")) });

  expect(project.read("TODO.md")).toMatch(/\[BLOCKED\][\s\S]*watch mode/);
  expect(pidsIn(project).map(isRunning)).toEqual([false, false]);
});

test.each([
  ["Escape", "the check before the work", HANGS],
  ["Escape", "the check after the work", HANGS_AFTER_WORK],
  ["Escape", "a commit hook", "true"],
  ["kill -9", "the check after the work", HANGS_AFTER_WORK],
])("%s ends %s", async (how, _, checkCommand) => {
  const project = await host.project({ files: TODO, settings: { workflow: { checkCommand } } });
  project.write(".git/hooks/pre-commit", `#!/bin/sh\n${HANGS}\n`);
  chmodSync(project.path(".git/hooks/pre-commit"), 0o755);

  const session = await project.session();
  const running = session.command("implement", "1", { children: builder(write("new.txt")) }).catch(() => {});
  const pid = await until(() => pidsIn(project)[0]);
  expect(isRunning(pid)).toBe(true);

  await (how === "Escape" ? session.abort() : host.restart("crash"));
  await until(() => !isRunning(pid), 10_000);
  await running;

  expect(project.git("rev-list", "--count", "HEAD")).toBe("1");
  expect(project.exists(".git/index.lock")).toBe(false);
});

test("a provider's retry and streaming arguments are not silence, but a stall after them is", async () => {
  const project = await host.project({ settings: { delegation: { idleSeconds: 3 } } });
  const limited = { status: 429, retryAfterSeconds: 6 };
  const children = {
    "job-retry": [limited, "Got through"],
    "job-stream": [{ ...write("slow.txt", "all of it"), argumentSeconds: 6 }, "Wrote it"],
    "job-stall": [{ ...limited, retryAfterSeconds: 1 }, bash("true"), hang()],
  };
  const calls = Object.keys(children).map((job) => task("general", job));
  const { results } = await (await project.session()).say("Go", { replies: [parallel(...calls), "ok"], children });

  expect(results.map((result) => result.includes("TIMEOUT"))).toEqual([false, false, true]);
  expect(results[0]).toContain("Got through");
  expect(project.read("slow.txt")).toBe("all of it");
});

test("a comment about pipefail does not make a piped failure pass", async () => {
  const project = await host.project({ files: { "package.json": { scripts: { test: "exit 1" } } } });
  const turn = await (await project.session()).say("Go", {
    replies: [task("general", "Test"), "ok"],
    children: { general: [bash("npm test | tail -1 # no pipefail here"), "It passes."] },
  });

  expect(block(turn.results[0], "RECEIPT")).toContain("its result is unknown");
});

test("with the bundle's shared code missing, agents can only read, and are told why", async () => {
  const copy = join(host.folder, "broken-idumb");
  const files = { "a.txt": "hello" };
  const project = await host.project({ idumb: false, config: { plugin: [copy] }, files });
  cpSync(bundleFolder(), copy, { recursive: true });
  const parts = readdirSync(join(copy, "dist")).filter((name) => name.startsWith("chunk-"));
  for (const name of parts) rmSync(join(copy, "dist", name));

  const replies = [write("b.txt"), bash("touch c.txt"), read("a.txt"), "ok"];
  const { results } = await (await project.session()).say("Go", { replies });

  const refused = expect.stringContaining("install is broken");
  expect(results).toEqual([refused, refused, expect.stringContaining("hello")]);
  expect([project.exists("b.txt"), project.exists("c.txt")]).toEqual([false, false]);
});
