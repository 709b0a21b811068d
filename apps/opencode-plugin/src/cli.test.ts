import { execFileSync, spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { settingsJsonSchema } from "@idumb/core";
import { beforeEach, expect, test } from "vitest";

const DIST = fileURLToPath(new URL("../dist", import.meta.url));
let root: string;

beforeEach(() => {
  root = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "idumb-cli-")));
  execFileSync("git", ["init", "-q", root]);
  fs.mkdirSync(join(root, "src/deep"), { recursive: true });
  return () => fs.rmSync(root, { recursive: true });
});

/** Runs the built CLI from a subfolder of the project. */
function idumb(...args: string[]) {
  const options = { cwd: join(root, "src/deep"), encoding: "utf8" } as const;
  const { status, stdout, stderr } = spawnSync(process.execPath, [join(DIST, "cli.js"), ...args], options);
  expect(stderr).not.toMatch(/^\s+at /m);
  return { status, stdout, stderr };
}

const success = (text: string) => ({ status: 0, stdout: expect.stringContaining(text), stderr: "" });

function writeBrain(name: string, text: string) {
  fs.mkdirSync(join(root, ".idumb/brain"), { recursive: true });
  fs.writeFileSync(join(root, ".idumb/brain", name), text);
}

test("pins, lists, confirms and removes, in the project's root", () => {
  expect(idumb("anchor", "add", "Never", "push", "--priority", "HIGH")).toEqual(success("Undo: idumb anchor remove"));
  expect(fs.readFileSync(join(root, ".idumb/brain/anchors.json"), "utf8")).toContain("Never push");
  const listed = JSON.parse(idumb("anchor", "--json").stdout);
  expect(listed).toMatchObject([{ content: "Never push", type: "rule", priority: "high", isStale: false }]);
  expect(idumb("anchor", "confirm", listed[0].id)).toEqual(success("Confirmed"));
  expect(idumb("anchor", "remove", listed[0].id)).toEqual(success("Removed"));
  expect(idumb("anchor", "list")).toEqual(success("No anchors."));
  expect(fs.readdirSync(join(root, "src/deep"))).toEqual([]);
});

test("init registers the built package", () => {
  expect(JSON.parse(idumb("init", "--json").stdout)).toMatchObject({ config: join(root, "opencode.json") });
  const [plugin] = JSON.parse(fs.readFileSync(join(root, "opencode.json"), "utf8")).plugin;
  expect(join(plugin, "dist")).toBe(DIST);
});

test.each([
  [["--help"], "anchor"],
  [["anchor", "--help"], "confirm"],
  [["anchor", "add", "--help"], "--priority <level>"],
])("%j prints help", (args, text) => {
  expect(idumb(...args)).toEqual(success(text));
});

test.each([
  [[], 2, "Usage:"],
  [["anchor", "lsit"], 2, "lsit"],
  [["anchor", "add"], 2, "text"],
  [["anchor", "add", "x", "--priority", "urgent"], 2, '--priority cannot be "urgent"'],
  [["anchor", "add", "x", "--session"], 2, "--session"],
  [["anchor", "add", "Run", "node", "--version"], 2, "--version"],
  [["anchor", "add", " "], 1, "empty"],
  [["anchor", "remove", "a_404", "--json"], 1, "a_404"],
])("%j exits with %i", (args, status, text) => {
  expect(idumb(...args)).toEqual({ status, stdout: "", stderr: expect.stringContaining(text) });
  expect(fs.existsSync(join(root, ".idumb/brain/anchors.json"))).toBe(false);
});

test("a bad setting is named on stderr, and stdout stays JSON", () => {
  writeBrain("config.json", '{ "staleness": { "hours": "soon" } }');
  const stderr = expect.stringContaining("staleness.hours");
  expect(idumb("anchor", "list", "--json")).toEqual({ status: 0, stdout: "[]\n", stderr });
});

test("a newer file is named and left alone", () => {
  writeBrain("anchors.json", '{"version":99}');
  expect(idumb("anchor", "add", "x")).toMatchObject({ status: 1, stderr: expect.stringContaining("anchors.json") });
  expect(fs.readFileSync(join(root, ".idumb/brain/anchors.json"), "utf8")).toBe('{"version":99}');
});

test("control characters in a file do not reach the terminal", () => {
  writeBrain("anchors.json", JSON.stringify({ version: 1, anchors: [{ content: "a\u001b[2Jb" }] }));
  expect(idumb("anchor")).toEqual(success("a\uFFFD[2Jb"));
});

test("the bundle ships the settings' JSON Schema", () => {
  expect(JSON.parse(fs.readFileSync(join(DIST, "config.schema.json"), "utf8"))).toEqual(settingsJsonSchema());
});

test("check judges a command for an agent of the project's config, and runs nothing", () => {
  fs.mkdirSync(join(root, ".opencode/agents"), { recursive: true });
  fs.writeFileSync(join(root, ".opencode/agents/critic.md"), "---\ntools:\n  edit: false\n---\nReview.");
  const refused = idumb("check", "--agent", "critic", "touch made", "--json");
  expect([refused.status, JSON.parse(refused.stdout)]).toMatchObject([1, { role: "reviewer", code: "ROLE_DENIED" }]);
  expect(idumb("check", "--agent", "plan", "git log | head")).toEqual(success("Allowed for plan (verifier)"));
  expect(idumb("check", "--agent", "build", "touch made")).toEqual(success("Allowed"));
  expect(fs.existsSync(join(root, "src/deep/made"))).toBe(false);
  idumb("anchor", "add", "Never push", "--deny-command", "git push*");
  expect(idumb("check", "git -C . push")).toMatchObject({ status: 1, stdout: expect.stringContaining("Never push") });
});
