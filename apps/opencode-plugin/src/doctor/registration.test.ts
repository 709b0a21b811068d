import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { Workspace } from "@idumb/core";
import { HEARTBEAT_PATH } from "@idumb/plugin";
import { beforeEach, expect, test, vi } from "vitest";
import { init } from "../install/index.js";
import { SERVER, TUI } from "../install/places.js";
import { uninstall } from "../install/uninstall.js";
import { checkLoaded } from "./loaded.js";
import { checkRegistration } from "./registration.js";

const [BEFORE, LOADED, AFTER] = [2001, 2002, 2003].map((year) => new Date(`${year}-06-01T00:00:00Z`));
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
const check = async (half = SERVER, cwd = "project/sub") => (await checkRegistration(startIn(cwd), half))[0];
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

test("a config above the project counts only outside a repository", async () => {
  const path = register("opencode.json");
  expect(await check()).toEqual(finding("not listed"));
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

const touch = (name: string, time: Date) => fs.utimesSync(at(name), time, time);

async function loadedAfter(change: () => unknown, heartbeat = {}) {
  register("project/opencode.json");
  for (const name of ["project/opencode.json", "idumb/dist/index.js", "idumb/dist"]) touch(name, BEFORE);
  write(`project/${HEARTBEAT_PATH}`, JSON.stringify({ version: 1, at: LOADED, ...heartbeat }));
  change();
  return (await checkLoaded(new Workspace(at("project")), startIn("project")))[0];
}

test.each([
  ["nothing changed", () => {}],
  ["the config's time is in the future", () => touch("project/opencode.json", new Date("2200-01-01"))],
])("a heartbeat is proof when %s", async (_, change) => {
  expect(await loadedAfter(change)).toEqual({ message: expect.stringContaining("2002") });
});

test.each([
  ["opencode.json last changed", () => touch("project/opencode.json", AFTER)],
  ["built or installed", () => touch("idumb/dist/index.js", AFTER)],
  ["built or installed", () => touch("idumb/dist", AFTER)],
  ["is gone", () => fs.rmSync(at("idumb/dist"), { recursive: true })],
  ["no registration", () => write("project/opencode.json", "{}")],
  ["no registration", () => write("project/opencode.json", "{")],
  ["OPENCODE_PURE", () => vi.stubEnv("OPENCODE_PURE", "1")],
])("a heartbeat is no proof: %s (%#)", async (text, change) => {
  expect(await loadedAfter(change)).toEqual(finding(text));
});

test.each([
  ["another iDumb", { from: "file:///other/dist/" }],
  ["built or installed", { codeReadAt: new Date("2000-01-01") }],
  ["last changed", { configReadAt: new Date("2000-01-01") }],
])("a recent heartbeat from an earlier start or another copy is no proof: %s", async (text, heartbeat) => {
  expect(await loadedAfter(() => {}, heartbeat)).toEqual(finding(text));
});
