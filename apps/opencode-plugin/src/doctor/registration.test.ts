import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { beforeEach, expect, test, vi } from "vitest";
import { init } from "../install/index.js";
import { SERVER, TUI } from "../install/places.js";
import { uninstall } from "../install/uninstall.js";
import { checkDepth } from "./depth.js";
import { checkPlugin, checkSidebar } from "./registration.js";

let top: string;
let packageFolder: string;

beforeEach(() => {
  top = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "idumb-doctor-")));
  execFileSync("git", ["init", "-q", at("project")]);
  for (const name of Object.keys(process.env)) if (name.startsWith("OPENCODE_")) vi.stubEnv(name, "");
  for (const name of ["HOME", "USERPROFILE", "XDG_CONFIG_HOME"]) vi.stubEnv(name, at("home"));
  packageFolder = dirname(write("idumb/package.json", '{"name": "@idumb/opencode-plugin"}'));
  for (const name of ["idumb/dist/index.js", "idumb/dist/tui.js", "project/sub/a.txt"]) write(name, "");
  return () => {
    vi.unstubAllEnvs();
    fs.rmSync(top, { recursive: true });
  };
});

const at = (name: string) => join(top, name);

function write(name: string, text: string): string {
  fs.mkdirSync(dirname(at(name)), { recursive: true });
  fs.writeFileSync(at(name), text);
  return at(name);
}

const register = (name: string) => write(name, JSON.stringify({ plugin: [packageFolder] }));
const startIn = (cwd: string) => ({ root: at("project"), cwd: at(cwd), packageFolder });
const check = (half = SERVER, cwd = "project/sub") => (half === SERVER ? checkPlugin : checkSidebar)(startIn(cwd), 1);
const registered = { message: expect.stringContaining("registered in") };
const finding = (text: string) => ({ message: expect.stringContaining(text), fix: expect.any(String) });

test.each([
  ["project/sub/opencode.jsonc", SERVER, {}],
  ["project/sub/.opencode/opencode.json", SERVER, {}],
  ["home/.opencode/opencode.json", SERVER, {}],
  ["mine.json", SERVER, { OPENCODE_CONFIG: "mine.json" }],
  ["mine/opencode.json", SERVER, { OPENCODE_CONFIG_DIR: "mine" }],
  ["home/opencode/opencode.json", SERVER, { OPENCODE_CONFIG_DIR: "home/opencode" }],
  ["mine/tui.json", TUI, { OPENCODE_CONFIG_DIR: "mine" }],
  ["mine.json", TUI, { OPENCODE_TUI_CONFIG: "mine.json" }],
  ["tui.json", TUI, {}],
])("finds the registration in %s (%#), once", async (file, half, variables) => {
  for (const [name, path] of Object.entries(variables)) vi.stubEnv(name, at(path));
  const path = register(file);
  expect(await check(half)).toEqual({ message: `registered in ${path}` });
});

test("finds an inline registration, whose path has a variable in it", async () => {
  vi.stubEnv("OPENCODE_CONFIG_CONTENT", '{"plugin": ["{env:HOME}/../idumb"]}');
  expect(await check()).toEqual({ message: "registered in OPENCODE_CONFIG_CONTENT" });
});

test("a config above the project counts on OpenCode 2, and on 1 only outside a repository", async () => {
  const path = register("opencode.json");
  expect(await check()).toEqual(finding("not listed"));
  expect(await checkPlugin(startIn("project"), 2)).toEqual(registered);
  fs.rmSync(at("project/.git"), { recursive: true });
  expect(await check()).toEqual({ message: `registered in ${path}` });
});

test("an entry that OpenCode would pass over is explained", async () => {
  const path = register("project/sub/opencode.json");
  expect(await check(SERVER, "project")).toEqual(finding(`only in ${path}`));
  vi.stubEnv("OPENCODE_DISABLE_PROJECT_CONFIG", "1");
  expect(await check()).toEqual(finding("OPENCODE_DISABLE_PROJECT_CONFIG"));
});

test("init, doctor and uninstall name an entry that they do not manage", async () => {
  vi.stubEnv("OPENCODE_CONFIG", register("mine.json"));
  const target = { dir: at("project"), packageFolder };
  const advice = `take the entry out of ${at("mine.json")}`;
  expect((await init(target)).text).toContain(advice);
  expect(await check()).toEqual({ ...finding("2 times"), fix: `Keep one: run idumb uninstall, or ${advice}.` });
  expect((await uninstall(target)).text).toContain(advice);
});

test.each([
  { file: "project/opencode.json", key: "plugins", suffix: "", major: 1, cause: '"plugins"' },
  { file: "project/opencode.json", key: "plugin", suffix: "/dist/index.js", major: 2, cause: "folder" },
  { file: "home/opencode/config.json", key: "plugin", suffix: "", major: 2, cause: "does not read" },
])("OpenCode $major passes over an entry ($cause), and init mends it", async ({ file, key, suffix, major, cause }) => {
  write(file, JSON.stringify({ [key]: ["other", packageFolder + suffix] }));
  const start = startIn("project");
  expect(await checkPlugin(start, major)).toEqual(finding(cause));
  expect(await checkPlugin(start, major === 1 ? 2 : 1)).toEqual(registered);

  await init({ dir: at("project"), packageFolder, isGlobal: file.startsWith("home") });
  expect([await checkPlugin(start, 1), await checkPlugin(start, 2)]).toEqual([registered, registered]);
});

test("only OpenCode 1 needs tui.json for the sidebar, and both need its file", async () => {
  register("project/opencode.json");
  expect(await checkSidebar(startIn("project"), 1)).toEqual(finding("tui.json"));
  expect(await checkSidebar(startIn("project"), 2)).toEqual(registered);

  fs.rmSync(at("idumb/dist/tui.js"));
  expect(await checkSidebar(startIn("project"), 2)).toEqual(finding("no dist/tui.js"));
});

test("two entries for one copy are no finding", async () => {
  register("project/opencode.json");
  register("project/opencode.jsonc");
  expect(await check()).toEqual(registered);
});

test.each([
  { major: 2, global: "{}", project: "{}", problem: "nest 1 deep" },
  { major: 1, global: "{}", project: "{}" },
  { major: 2, global: '{"experimental": {"subagent_depth": 4}}', project: "{}" },
  { major: 2, global: '{"experimental": {"subagent_depth": {env:N}}}', project: "{}" },
  {
    major: 2,
    global: '{"experimental": {"subagent_depth": 4}}',
    project: '{"experimental": {"todo": true}}',
    problem: "1 deep",
  },
  {
    major: 1,
    global: '{"experimental": {"subagent_depth": 2}}',
    project: '{"experimental": {"todo": true}}',
    problem: "2 deep",
  },
  { major: 2, global: "{}", project: '{"subagent_depth": 3}', problem: "1 deep" },
  {
    major: 2,
    global: '{"experimental": {"todo": true}}',
    project: '{"experimental" : {"subagent_depth" : 3}}',
    problem: "replaces yours",
  },
])("nesting on OpenCode $major, with $global and $project", async ({ major, global, project, problem }) => {
  write("home/opencode/opencode.json", global);
  write("project/opencode.json", project);
  expect(await checkDepth(at("project/sub"), major, 3)).toEqual(
    problem ? finding(problem) : { message: expect.any(String) },
  );
});
