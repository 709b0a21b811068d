import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, inject, test } from "vitest";
import { writeFiles } from "../src/harness/files.js";
import { bash, useHost } from "../src/harness/index.js";
import { launch, removeFolder, tempFolder } from "../src/harness/processes.js";
import { BUNDLE, tarballOf } from "./repository.js";
import { run } from "./run.js";

const hosts = [useHost({ version: 1 }), useHost({ version: 2 })];

test.each([
  { source: "a tarball", spec: tarballOf(BUNDLE), name: BUNDLE, bundle: "." },
  { source: "git", spec: `git+${pathToFileURL(inject("repository"))}`, name: "idumb", bundle: "apps/opencode-plugin" },
])("npm install from $source, then init, gives a governed session on both hosts", async ({ spec, name, bundle }) => {
  const tools = tempFolder();
  writeFiles(tools, { "package.json": { private: true } });
  await run(tools, "npm", "install", spec);

  const { packages } = JSON.parse(readFileSync(join(tools, "package-lock.json"), "utf8"));
  expect(Object.keys(packages)).toEqual(["", `node_modules/${name}`]);
  const folder = join(tools, "node_modules", name);
  const sizes = readdirSync(folder, { recursive: true }).map((file) => statSync(join(folder, file)).size);
  expect(sizes.reduce((sum, size) => sum + size)).toBeLessThan(2_000_000);
  expect(readdirSync(folder)).toContain("LICENSE");
  const notices = readFileSync(join(folder, bundle, "dist/THIRD-PARTY-NOTICES.txt"), "utf8");
  for (const bundled of ["commander", "jsonc-parser", "marked", "picomatch", "unbash", "yaml", "zod"]) {
    expect(notices).toContain(`=== ${bundled} `);
  }

  const projects = await Promise.all(hosts.map((host) => host.project({ idumb: false, files: { "keep.txt": "" } })));
  let hint = "";
  for (const project of projects) {
    // Offline, npx can run only what was installed above.
    const init = await launch("npx", ["--offline", "idumb", "init", project.root], tools, project.host.env).exited;
    expect(init).toMatchObject({ code: 0 });
    hint = /npm install -g .+/.exec(init.stdout)?.[0] ?? "";
  }
  removeFolder(tools);

  // The line that init printed gives the user a command.
  const prefix = tempFolder();
  await run(prefix, "sh", "-c", `${hint} --offline --prefix .`);

  for (const project of projects) {
    const rule = ["anchor", "add", "Keep every file", "--deny-command", "rm *"];
    expect(await launch(join(prefix, "bin/idumb"), rule, project.root, project.host.env).exited).toMatchObject({
      code: 0,
    });

    const session = await project.session();
    const turn = await session.say("Tidy up", { replies: [bash("rm keep.txt"), bash("echo allowed"), "done"] });
    expect(turn.first.system).toContain("Keep every file");
    expect(turn.results).toEqual([expect.stringContaining("ANCHOR_DENIED"), expect.stringContaining("allowed")]);
    expect(project.exists("keep.txt")).toBe(true);
  }
});
