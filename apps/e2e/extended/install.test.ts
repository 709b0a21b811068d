import { execFileSync } from "node:child_process";
import { appendFileSync, cpSync, renameSync, rmSync, symlinkSync } from "node:fs";
import { delimiter, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { bundleFolder } from "../src/harness/bundle.js";
import { writeFiles } from "../src/harness/files.js";
import { bash, count, type Host, type Project, startHost, task, until, useHost, write } from "../src/harness/index.js";
import { markInstalled } from "../src/harness/opencode1/home.js";
import { launch, tempFolder } from "../src/harness/processes.js";
import { hasTmux, Terminal } from "../src/harness/terminal.js";

const host = useHost();

async function toolsIn(project: Project): Promise<string[]> {
  const session = await project.session();
  return (await session.say("Hello")).first.tools;
}

/** Runs `idumb doctor` with the test's OpenCode on the PATH, and gives its checks by name. */
async function doctor(project: Project) {
  const { driver, env } = project.host;
  const bin = tempFolder();
  symlinkSync(driver.binary, join(bin, "opencode"));

  const args = [join(bundleFolder(), "dist/cli.js"), "doctor", "--json"];
  const { stdout } = await launch(process.execPath, args, project.cwd, { ...env, PATH: bin + delimiter + env.PATH })
    .exited;
  const { checks } = JSON.parse(stdout);

  const findings = checks.filter(({ ok }) => !ok).map(({ name }) => name);
  return { findings, ...Object.fromEntries(checks.map((check) => [check.name, check])) };
}

/** For a test that changes the home folder or the environment. */
async function ownHost(): Promise<Host> {
  const own = await startHost();
  onTestFinished(() => own.stop());
  return own;
}

test("init makes OpenCode load iDumb without the clone, doctor sees it, and uninstall undoes it", async () => {
  const project = await host.project({ idumb: false, cwd: "src", files: { "src/a.txt": "" } });
  const clone = tempFolder();
  cpSync(bundleFolder(), clone, { recursive: true });
  execFileSync(process.execPath, [join(clone, "dist/cli.js"), "init"], { cwd: project.cwd, env: host.env });
  rmSync(clone, { recursive: true });

  expect((await doctor(project)).findings).toEqual([]);
  expect(await toolsIn(project)).toContain("idumb_anchor");
  expect(project.git("status", "--porcelain")).toBe("");

  await project.close();
  expect(await project.cli("uninstall")).toMatchObject({ code: 0 });
  expect(project.git("status", "--porcelain")).toBe("");
  expect(await toolsIn(project)).not.toContain("idumb_anchor");
  expect((await doctor(project)).findings).toEqual(expect.arrayContaining(["Plugin", "Sidebar", "Loaded"]));
});

test("doctor learns from the host that a registered iDumb fails to load, and init mends it", async () => {
  const project = await host.project({ idumb: false });
  await project.cli("init");
  appendFileSync(project.path(".idumb/plugin/dist/index.js"), "\nthrow new Error('damaged');");
  expect((await doctor(project)).findings).toEqual(["Loaded"]);

  await project.cli("init");
  expect(await toolsIn(project)).toContain("idumb_anchor");
});

test("a shared set-up governs a teammate's fresh clone, and an agent cannot change it", async () => {
  const files = { ".gitignore": "dist\n*.cjs\n", ".gitattributes": "* text eol=crlf\n", "keep.txt": "" };
  const project = await host.project({ idumb: false, files });
  project.write("opencode.json", `\uFEFF// Saved on Windows\r\n${project.read("opencode.json")}`);
  await project.cli("init", "--shared");
  await project.cli("anchor", "add", "Keep keep.txt", "--deny-command", "rm keep.txt");
  project.git("add", ".");
  project.git("commit", "--quiet", "--message", "Share iDumb");

  const original = join(tempFolder(), "original");
  renameSync(project.root, original);
  execFileSync("git", ["clone", "--quiet", original, project.root], { env: host.env });
  rmSync(original, { recursive: true });

  const entry = ".idumb/plugin/dist/index.js";
  const replies = [bash("rm keep.txt"), write(entry, ""), bash(`echo > ${entry}`), bash("rm -r .idumb/plugin"), "done"];
  const turn = await (await project.session()).say("Tidy up", { replies });

  const isProtected = expect.stringContaining("PROTECTED_FILE");
  expect(turn.results).toEqual([expect.stringContaining("ANCHOR_DENIED"), isProtected, isProtected, isProtected]);
  expect(project.git("status", "--porcelain")).toBe("");
});

test("a global, a personal and a shared set-up together load iDumb once", async () => {
  const project = await (await ownHost()).project({ idumb: false });
  await project.cli("init", "--global");
  await project.cli("init", "--shared");
  // What a personal set-up leaves when a shared one is pulled over it.
  project.write("opencode.jsonc", { $schema: "https://opencode.ai/config.json", plugin: ["./.idumb/plugin"] });
  await project.cli("anchor", "add", "Tabs, never spaces");

  const { first } = await (await project.session()).say("Hello");
  expect(count(first.system, "Tabs, never spaces")).toBe(1);

  const { findings, Loaded } = await doctor(project);
  const origin = host.version === 2 ? Loaded.message : JSON.parse(project.read(".idumb/loaded.json")).from;
  expect([findings, origin]).toEqual([[], expect.stringContaining("idumb-plugin")]);
});

test("the sidebar comes with a personal set-up", async ({ skip }) => {
  skip(!hasTmux, "tmux is not installed");
  const project = await host.project({ idumb: false });
  await project.cli("init");
  await project.cli("anchor", "add", "Tabs, never spaces");

  const terminal = new Terminal(project, 200, 45);
  onTestFinished(() => terminal.close());
  terminal.script({ replies: ["Hello back."] });
  await terminal.shows("Ask anything");
  await terminal.enter("Hello");

  // OpenCode 2 drops an Enter that comes while it is still starting.
  await until(() => {
    terminal.press("Enter");
    return project.requests.length > 0;
  }, 60_000);

  expect(await terminal.shows("Anchors")).toContain("iDumb");
});

test("after init, a subagent can delegate in turn", async () => {
  const helper = { mode: "subagent", description: "Helps", permission: { task: "allow" } };
  const project = await host.project({ idumb: false, config: { agent: { helper } } });
  await project.cli("init");

  const turn = await (await project.session()).say("Go", {
    replies: [task("helper", "Pass it on"), "done"],
    children: { helper: [task("explore", "Look around"), "passed on"], explore: ["looked"] },
  });
  expect(turn.child("explore").requests).toHaveLength(1);
});

test("a relative path to a pnpm install loads from a subfolder", async () => {
  const config = { plugin: ["./node_modules/idumb"] };
  const project = await host.project({ idumb: false, cwd: "src", config, files: { "src/a.txt": "" } });
  const real = project.path("node_modules/.pnpm/idumb@0.0.0/node_modules/idumb");
  cpSync(bundleFolder(), real, { recursive: true });
  symlinkSync(real, project.path("node_modules/idumb"));

  const before = project.read("opencode.json");
  await project.cli("init");
  expect([project.read("opencode.json"), project.exists(".idumb/plugin")]).toEqual([before, false]);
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

  expect(await doctor(project)).toMatchObject({
    Plugin: { ok: true, message: `registered in ${project.path(file)}` },
    Loaded: { ok: true },
  });
});

test("a global entry that this host passes over is a finding, and init mends it", async () => {
  const own = await ownHost();
  const project = await own.project({ idumb: false });
  writeFiles(own.home, {
    ".config/opencode/config.json": { plugin: [bundleFolder()] },
    ".config/opencode/opencode.jsonc": { plugin: [] },
  });
  expect(await doctor(project)).toMatchObject({
    Plugin: { ok: false, message: expect.stringContaining(own.version === 1 ? "replaces" : "does not read") },
    Loaded: { ok: false },
  });

  await project.cli("init", "--global");
  expect((await doctor(project)).findings).toEqual([]);
});
