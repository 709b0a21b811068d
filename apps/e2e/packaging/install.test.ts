import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, inject, test } from "vitest";
import { bash, useHost } from "../src/harness/index.js";
import { launch } from "../src/harness/processes.js";
import { BUNDLE, tarballOf } from "./repository.js";
import { run } from "./run.js";

const host = useHost();

test.each([
  { source: "a tarball", spec: tarballOf(BUNDLE), name: BUNDLE, bundle: "." },
  { source: "git", spec: `git+${pathToFileURL(inject("repository"))}`, name: "idumb", bundle: "apps/opencode-plugin" },
])("npm install from $source, then init, gives a governed session", async ({ spec, name, bundle }) => {
  const files = { "package.json": { private: true }, ".gitignore": "node_modules\n", "keep.txt": "" };
  const project = await host.project({ idumb: false, files });
  await run(project.root, "npm", "install", spec);

  const { packages } = JSON.parse(project.read("package-lock.json"));
  expect(Object.keys(packages)).toEqual(["", `node_modules/${name}`]);
  const folder = project.path(`node_modules/${name}`);
  const sizes = readdirSync(folder, { recursive: true }).map((file) => statSync(join(folder, file)).size);
  expect(sizes.reduce((sum, size) => sum + size)).toBeLessThan(2_000_000);
  expect(readdirSync(folder)).toContain("LICENSE");
  const notices = readFileSync(join(folder, bundle, "dist/THIRD-PARTY-NOTICES.txt"), "utf8");
  for (const bundled of ["commander", "jsonc-parser", "marked", "picomatch", "unbash", "yaml", "zod"]) {
    expect(notices).toContain(`=== ${bundled} `);
  }

  // Offline, npx can run only what was installed above.
  const idumb = (...args) => launch("npx", ["--offline", "idumb", ...args], project.root, project.host.env).exited;
  expect(await idumb("init")).toMatchObject({ code: 0 });
  expect(project.read("opencode.json")).toContain(`"./node_modules/${name}`);
  expect(await idumb("anchor", "add", "Keep every file", "--deny-command", "rm *")).toMatchObject({ code: 0 });

  const session = await project.session();
  const turn = await session.say("Tidy up", { replies: [bash("rm keep.txt"), bash("echo allowed"), "done"] });
  expect(turn.first.system).toContain("Keep every file");
  expect(turn.results).toEqual([expect.stringContaining("ANCHOR_DENIED"), expect.stringContaining("allowed")]);
  expect(project.exists("keep.txt")).toBe(true);
});
