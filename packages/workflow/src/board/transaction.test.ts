import { spawn } from "node:child_process";
import { once } from "node:events";
import { createRequire } from "node:module";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test, vi } from "vitest";
import { PLAN, project, RUNNING, STATE, task } from "./testing/project.js";

function workers() {
  const outfile = join(project().root, "worker.mjs");
  const esbuild = createRequire(createRequire(import.meta.url).resolve("tsup"))("esbuild");
  esbuild.buildSync({
    entryPoints: [fileURLToPath(new URL("testing/worker.ts", import.meta.url))],
    ...{ outfile, bundle: true, minify: true, platform: "node", format: "esm", conditions: ["idumb-source"] },
    mainFields: ["module", "main"],
    banner: { js: 'import{createRequire as __cr}from"node:module";const require=__cr(import.meta.url);' },
  });
  return async (job: string | number, root: string) =>
    (await once(spawn(process.execPath, [outfile, String(job), root], { stdio: "inherit" }), "close"))[0];
}

test("parallel processes never share a number", async () => {
  const [run, p] = [workers(), project()];
  expect(await Promise.all([1, 2, 3].map(() => run("add", p.root)))).toEqual([0, 0, 0]);
  expect((await p.board.list()).map(({ number }) => number)).toEqual(Array.from({ length: 15 }, (_, i) => i + 1));
  expect(await p.board.drift()).toEqual([]);
}, 60_000);

test("a crash at any step of a status change recovers to all or nothing", async () => {
  const run = workers();
  const outcomes = new Set<string>();
  for (let step = 1, code = null; code === null; step++) {
    const p = project(RUNNING);
    code = await run(step, p.root);
    const changed = () => ["TODO.md", STATE, PLAN].filter((name) => p.get(name) !== RUNNING[name]).length;
    const left = changed();
    await p.board.list();
    outcomes.add(`${left} then ${changed()}`);
    expect(await p.board.drift()).toEqual([]);
  }
  expect([...outcomes].filter((outcome) => !/[03]$/.test(outcome))).toEqual([]);
  expect([...outcomes]).toEqual(expect.arrayContaining(["0 then 0", "1 then 3", "2 then 3", "3 then 3"]));
}, 90_000);

test("an edit made meanwhile is kept", async () => {
  const p = project(RUNNING);
  const transact = p.workspace.storage.transact.bind(p.workspace.storage);
  let runs = 0;
  vi.spyOn(p.workspace.storage, "transact").mockImplementation((plan) =>
    transact(async (read) => {
      const outcome = await plan(read);
      if (runs++ === 0) p.put("TODO.md", RUNNING["TODO.md"] + task(2, "PLANNED"));
      return outcome;
    }),
  );
  await p.board.change(1, { by: "agent", status: "completed" });
  expect((await p.board.list()).map(({ status }) => status)).toEqual(["completed", "planned"]);
});
