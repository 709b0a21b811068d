import { execFileSync } from "node:child_process";
import { cpSync, symlinkSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { bundleFolder } from "../src/harness/bundle.js";
import { writeFiles } from "../src/harness/files.js";
import { type Host, startHost, until, useHost } from "../src/harness/index.js";
import { markInstalled } from "../src/harness/opencode1/home.js";
import type { Project } from "../src/harness/project.js";

const host = useHost();

async function toolsIn(project: Project): Promise<string[]> {
  const session = await project.session();
  return (await session.say("Hello")).first.tools;
}

async function checkOf(project: Project, wanted: string) {
  const { checks } = JSON.parse((await project.cli("doctor", "--json")).stdout);
  return checks.find(({ name }: { name: string }) => name === wanted);
}

const loadedCheck = (project: Project) => checkOf(project, "Loaded");

/** For a test that changes the home folder or the environment. */
async function ownHost(): Promise<Host> {
  const own = await startHost();
  onTestFinished(() => own.stop());
  return own;
}

test("init makes OpenCode load iDumb, doctor sees it, and uninstall undoes it", async () => {
  const project = await host.project({ idumb: false });
  expect(await toolsIn(project)).not.toContain("idumb_anchor");
  await project.close();
  const before = project.read("opencode.json");
  expect(await project.cli("init")).toMatchObject({ code: 0 });
  expect(await loadedCheck(project)).toMatchObject({ ok: false });
  expect(await toolsIn(project)).toContain("idumb_anchor");
  await until(() => project.exists(".idumb/loaded.json"));
  expect(await loadedCheck(project)).toMatchObject({ ok: true });

  await project.close();
  expect(await project.cli("uninstall")).toMatchObject({ code: 0 });
  expect(project.read("opencode.json")).toBe(before);
  expect(project.git("status", "--porcelain")).toBe("");
  expect(await toolsIn(project)).not.toContain("idumb_anchor");
  expect(await loadedCheck(project)).toMatchObject({ ok: false });
});

test("a pnpm install is registered by a relative path, which loads from a subfolder", async () => {
  const project = await host.project({ idumb: false, cwd: "src", files: { "src/a.txt": "" } });
  project.write("opencode.json", `\uFEFF// Saved on Windows\r\n${project.read("opencode.json")}`);
  const real = project.path("node_modules/.pnpm/idumb@0.0.0/node_modules/idumb");
  cpSync(bundleFolder(), real, { recursive: true });
  symlinkSync(real, project.path("node_modules/idumb"));
  execFileSync(process.execPath, [project.path("node_modules/idumb/dist/cli.js"), "init"], { cwd: project.cwd });
  expect(project.read("opencode.json")).toContain('"./node_modules/idumb"');
  expect(await toolsIn(project)).toContain("idumb_anchor");
});

test.each([
  ["a subfolder's config", "src/opencode.json", {}],
  ["OPENCODE_CONFIG", "mine/custom.json", { OPENCODE_CONFIG: "mine/custom.json" }],
  ["OPENCODE_CONFIG_DIR", "mine/opencode.json", { OPENCODE_CONFIG_DIR: "mine" }],
])("OpenCode and doctor both honour %s", async (_, file, variables) => {
  const own = await ownHost();
  const project = await own.project({ idumb: false, cwd: "src", files: { [file]: { plugin: [bundleFolder()] } } });
  markInstalled(project.path("mine"));
  for (const [name, path] of Object.entries(variables)) own.env[name] = project.path(path);
  expect(await toolsIn(project)).toContain("idumb_anchor");
  await until(() => project.exists(".idumb/loaded.json"));
  expect(await checkOf(project, "Plugin")).toMatchObject({ ok: true, message: `registered in ${project.path(file)}` });
  expect(await loadedCheck(project)).toMatchObject({ ok: true });
});

test("a global list that another replaces is a finding, and init moves the entry", async () => {
  const own = await ownHost();
  const project = await own.project({ idumb: false });
  await project.cli("init", "--global");
  writeFiles(own.home, { ".config/opencode/opencode.jsonc": { plugin: [] } });
  expect(await toolsIn(project)).not.toContain("idumb_anchor");
  expect(await checkOf(project, "Plugin")).toMatchObject({ ok: false, message: expect.stringContaining("replaces") });
  await project.cli("init", "--global");
  await own.restart();
  expect(await toolsIn(project)).toContain("idumb_anchor");
  expect(await checkOf(project, "Plugin")).toMatchObject({ ok: true });
});
