import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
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

  // With nothing but git on the PATH, doctor cannot start the developer's own OpenCode.
  const git = execFileSync("sh", ["-c", "command -v git"], { encoding: "utf8" }).trim();
  fs.mkdirSync(join(root, "bin"));
  fs.symlinkSync(git, join(root, "bin/git"));
  return () => fs.rmSync(root, { recursive: true });
});

/** Runs the built CLI from a subfolder of the project. */
function idumb(...args: string[]) {
  const options = {
    cwd: join(root, "src/deep"),
    encoding: "utf8",
    env: { HOME: join(root, "home"), PATH: join(root, "bin") },
  } as const;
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

test("the bundle loads no package from the folders above it", () => {
  fs.cpSync(DIST, join(root, "copy/dist"), { recursive: true });
  fs.copyFileSync(join(DIST, "../package.json"), join(root, "copy/package.json"));
  fs.mkdirSync(join(root, "node_modules/picomatch"), { recursive: true });
  fs.writeFileSync(join(root, "node_modules/picomatch/index.js"), 'console.log("Loaded from outside");');

  const printed = execFileSync(process.execPath, [join(root, "copy/dist/cli.js"), "--help"], { encoding: "utf8" });
  expect(printed).toMatch(/^Usage: idumb/);
});

test("init installs a copy that runs, and suggests a rule that is enforced", () => {
  const suggested = /\/idumb:anchor (.+)/.exec(idumb("init").stdout)?.[1] ?? "";
  const { config, plugin } = JSON.parse(idumb("init", "--json").stdout);
  expect(JSON.parse(fs.readFileSync(config, "utf8")).plugin).toEqual([plugin]);

  const words = suggested.match(/"[^"]+"|\S+/g)?.map((word) => word.replaceAll('"', "")) ?? [];
  execFileSync(process.execPath, [join(root, plugin, "dist/cli.js"), "anchor", "add", ...words], { cwd: root });
  for (const command of ["git push --force", "git push -f origin main", "git push origin main --force"]) {
    expect(JSON.parse(idumb("check", command, "--json").stdout).code).toBe("ANCHOR_DENIED");
  }
  expect(idumb("check", "git push origin bug-fix")).toEqual(success("Allowed"));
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
  [["anchor", "--local", "add", "x", "--bogus"], 2, "'--bogus'"],
  [["config", "turn.verfy", "off"], 2, "Did you mean turn.verify?"],
  [["config", "errors.command", "pytest", "a b"], 2, "one pair of quotes"],
  [["anchor", "add", "Run", "node", "--version"], 2, "--version"],
  [["check", "git", "push", "--force"], 2, "in quotes"],
  [["init", "--shared", "--global"], 2, "not both"],
  [["errors", "--from", "nope.log"], 1, "there is no such file"],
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

test("status shows the last refusal and open build errors", () => {
  expect(idumb("status").stdout).not.toMatch(/refusal|errors/);
  fs.writeFileSync(join(root, "build.log"), "src/a.ts(1,1): error TS2304: Cannot find name 'x'.\n");
  idumb("errors", "--update", "--from", join(root, "build.log"));
  const entry = { at: "2026-01-01T00:00:00Z", type: "refusal", code: "ROLE_DENIED", agent: "plan", message: "No." };
  fs.mkdirSync(join(root, ".idumb/sessions/s"), { recursive: true });
  fs.writeFileSync(join(root, ".idumb/sessions/s/journal.jsonl"), `${JSON.stringify(entry)}\n`);
  expect(idumb("status").stdout).toMatch(
    /^Build errors: {2}1 open\nLast refusal: {2}ROLE_DENIED for plan.*\n {15}No\./m,
  );
});

test("Ctrl-C stops a build, whose progress is on stderr", async () => {
  writeBrain("config.json", JSON.stringify({ errors: { command: "echo $$ > draft; mv draft pid; exec sleep 100" } }));
  const child = spawn(process.execPath, [join(DIST, "cli.js"), "errors", "--update"], { cwd: root });
  expect(String(await once(child.stderr, "data"))).toBe("Building…\n");
  await expect.poll(() => fs.existsSync(join(root, "pid")), { timeout: 20_000 }).toBe(true);
  child.kill("SIGINT");
  expect((await once(child, "exit"))[0]).toBe(130);
  expect(() => process.kill(Number(fs.readFileSync(join(root, "pid"), "utf8")), 0)).toThrow("ESRCH");
});

test("doctor names each fault with a fix, and looks at Lean only in a Lean project", () => {
  const checks = (): { name: string; message: string; fix?: string }[] =>
    JSON.parse(idumb("doctor", "--json").stdout).checks;
  const plugin = () => checks().find(({ name }) => name === "Plugin");
  expect(idumb("doctor")).toMatchObject({ status: 1, stdout: expect.not.stringContaining("Lean") });
  expect(fs.existsSync(join(root, ".idumb"))).toBe(false);
  expect(plugin()?.fix).toContain("idumb init");
  idumb("init");
  expect(plugin()).toMatchObject({ ok: true });
  expect(idumb("init", "--global")).toEqual(success("also registered"));
  expect(plugin()).toMatchObject({ ok: true, message: expect.stringContaining("not the project's") });
  idumb("uninstall", "--global");
  idumb("uninstall");
  fs.writeFileSync(join(root, "opencode.json"), '{"plugin": ["./node_modules/@idumb/opencode-plugin"]}');
  fs.writeFileSync(join(root, "lakefile.toml"), "");
  writeBrain("config.json", '{ "staleness": { "hours": "soon" } }');
  writeBrain("anchors.json", '{"version":99}');
  expect(checks()).toEqual(
    expect.arrayContaining(
      [
        ["Plugin", "does not exist"],
        ["Settings", "staleness.hours"],
        ["State", "anchors.json"],
        ["Lean", "ake"],
      ].map(([name, text]) => expect.objectContaining({ name, message: expect.stringContaining(text) })),
    ),
  );
}, 120_000);
