import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { beforeEach, expect, test, vi } from "vitest";
import { type InitResult, init } from "./index.js";
import { uninstall } from "./uninstall.js";

const COPY = "./.idumb/plugin";
const DEPTH = { subagent_depth: 3 };

let top: string;
let root: string;
let clone: string;

beforeEach(() => {
  top = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "idumb-init-")));
  root = join(top, "project");
  for (const name of Object.keys(process.env)) if (name.startsWith("OPENCODE_")) vi.stubEnv(name, "");
  vi.stubEnv("HOME", top).stubEnv("XDG_CONFIG_HOME", join(top, "config"));
  execFileSync("git", ["init", "-q", root]);
  clone = install("../tools/apps/opencode-plugin");

  return () => {
    vi.unstubAllEnvs();
    fs.rmSync(top, { recursive: true });
  };
});

function write(name: string, content: string | Buffer): string {
  const path = join(root, name);
  fs.mkdirSync(dirname(path), { recursive: true });
  fs.writeFileSync(path, content);
  return path;
}

function install(folder: string, name = "@idumb/opencode-plugin"): string {
  for (const file of ["index.js", "tui.js", "cli.js", "skills/a.md"]) write(`${folder}/dist/${file}`, `// ${folder}\n`);
  return dirname(write(`${folder}/package.json`, JSON.stringify({ name, scripts: { build: "tsup" } })));
}

const git = (...args: string[]) =>
  execFileSync("git", ["-c", "user.name=T", "-c", "user.email=t@example.invalid", ...args], {
    cwd: root,
    encoding: "utf8",
    stdio: "pipe",
  });

function commit(files: Record<string, string> = {}) {
  for (const [name, text] of Object.entries(files)) write(name, text);
  git("add", ".");
  git("commit", "--allow-empty", "-qm", "Save");
}

const status = () => git("status", "--porcelain", "-uall");
const read = (name: string): string => fs.readFileSync(join(root, name), "utf8");
const json = (name: string) => JSON.parse(read(name));
const list = (...plugin: unknown[]): string => JSON.stringify({ plugin });
const run = (packageFolder = clone, dir = root): Promise<InitResult> => init({ dir, packageFolder });
const share = (packageFolder = clone) => init({ dir: root, packageFolder, isShared: true });
const remove = (dir = root) => uninstall({ dir, packageFolder: clone });
const leaveGit = () => fs.rmSync(join(root, ".git"), { recursive: true });

test("a personal set-up needs no clone, leaves git clean, and is undone without a trace", async () => {
  commit({ "opencode.json": list("a"), "src/a.ts": "" });
  const excludes = read(".git/info/exclude");

  expect((await run(clone, join(root, "src"))).data).toEqual({
    config: join(root, "opencode.jsonc"),
    tuiConfig: join(root, "tui.jsonc"),
    plugin: COPY,
    changed: true,
  });
  expect(json("opencode.jsonc")).toMatchObject({ plugin: [COPY], experimental: DEPTH });
  expect(read(".idumb/plugin/dist/skills/a.md")).toContain("tools");
  expect(json(".idumb/plugin/package.json")).toEqual({ name: "@idumb/opencode-plugin" });
  expect(status()).toBe("");

  expect((await run()).data.changed).toBe(false);
  expect((await run(join(root, COPY))).data.changed).toBe(false);

  await remove();
  expect(fs.readdirSync(root).sort()).toEqual([".git", "opencode.json", "src"]);
  expect(read(".git/info/exclude")).toBe(excludes);
});

test("another build replaces the copy whole", async () => {
  write("../tools/apps/opencode-plugin/dist/chunk-old.js", "");
  await run();

  expect((await run(install("../newer"))).data.changed).toBe(true);
  expect(read(".idumb/plugin/dist/index.js")).toContain("newer");
  expect(fs.readdirSync(join(root, COPY, "dist"))).not.toContain("chunk-old.js");
});

test.each([
  [{ "opencode.jsonc": "{}" }, "opencode.json", COPY],
  [{ "opencode.jsonc": "{}", "opencode.json": "{}" }, ".opencode/opencode.json", "../.idumb/plugin"],
  [{ ".gitignore": "opencode.json", "opencode.json": "{}" }, "opencode.json", COPY],
])("beside %j, the personal entry goes into %s", async (files, name, spec) => {
  commit(files);
  const before = fs.readdirSync(root);

  await run();
  expect([json(name).plugin, status()]).toEqual([[spec], ""]);

  await remove();
  expect(fs.readdirSync(root)).toEqual(before);
});

test("a path of this machine is taken out of a tracked config", async () => {
  commit({ "opencode.json": list("a", clone) });
  await run();
  expect([read("opencode.json"), json("opencode.jsonc").plugin]).toEqual([list("a"), [COPY]]);
});

test("a team's entry for a dependency stays, in a form that both hosts load", async () => {
  install("node_modules/@idumb/opencode-plugin");
  const spec = "./node_modules/@idumb/opencode-plugin";
  commit({ ".gitignore": "node_modules", "opencode.json": list(`${spec}/dist/index.js`) });

  await run();
  expect([read("opencode.json"), json("tui.jsonc").plugin]).toEqual([list(spec), [spec]]);
  expect([fs.existsSync(join(root, COPY)), status()]).toEqual([false, " M opencode.json\n"]);
});

test("uninstalling in one worktree leaves another's set-up hidden", async () => {
  commit();
  git("worktree", "add", "-q", "../linked");
  const linked = join(top, "linked");
  await run();
  await run(clone, linked);

  await remove();
  expect(json("../linked/opencode.jsonc").plugin).toEqual([COPY]);
  expect(git("-C", linked, "status", "--porcelain")).toBe("");
});

test("a shared set-up reaches a clone byte for byte, whatever the project ignores or converts", async () => {
  commit({ ".gitignore": "dist\n*.js\n*.md\nplugin/\n", ".gitattributes": "* text eol=crlf\n", "opencode.json": "{}" });
  await run();
  write(".idumb/sessions/private.json", "{}");

  await share();
  commit();
  git("clone", "-q", ".", "../mate");

  expect(git("ls-files", ".idumb").split("\n").filter(Boolean)).toEqual(
    [
      ".gitattributes",
      ".gitignore",
      "dist/cli.js",
      "dist/index.js",
      "dist/skills/a.md",
      "dist/tui.js",
      "package.json",
    ].map((name) => `.idumb/plugin/${name}`),
  );
  expect(read("../mate/.idumb/plugin/dist/index.js")).toBe(read("../tools/apps/opencode-plugin/dist/index.js"));
  expect(json("../mate/opencode.json")).toEqual({ plugin: [COPY], experimental: DEPTH });
  expect(fs.existsSync(join(root, "opencode.jsonc"))).toBe(false);

  // A teammate's plain init changes nothing, and a shared one upgrades.
  const mate = { dir: join(top, "mate"), packageFolder: install("../newer") };
  write("../newer/dist/chunk-new.js", "");
  expect((await init(mate)).data.changed).toBe(false);
  await init({ ...mate, isShared: true });
  expect(git("-C", mate.dir, "status", "--porcelain")).toContain("?? .idumb/plugin/dist/chunk-new.js");

  await uninstall(mate);
  expect([read("../mate/opencode.json"), fs.existsSync(join(mate.dir, "tui.json"))]).toEqual(["{}", false]);
});

test("a shared set-up can be pulled over a personal one", async () => {
  commit();
  git("clone", "-q", ".", "../mate");
  const mate = join(top, "mate");
  write("../older/dist/chunk-old.js", "");
  await run(install("../older"), mate);

  await share();
  commit();
  git("-C", mate, "pull", "-q");

  expect(read("../mate/.idumb/plugin/dist/index.js")).toContain("tools");
  expect(git("-C", mate, "status", "--porcelain")).toBe("");
});

test("sharing names a pattern that ignores .idumb, and changes nothing", async () => {
  commit({ ".gitignore": "dist\n.idumb/\n" });
  await expect(share()).rejects.toThrow(".gitignore:2:.idumb/");
  expect(status()).toBe("");
});

test.each([
  { theirs: { experimental: { subagent_depth: 2 } }, written: undefined, isTold: false },
  { theirs: { experimental: { todo: true } }, written: undefined, isTold: true },
  { theirs: { subagent_depth: 5 }, written: { subagent_depth: 5 }, isTold: false },
  { theirs: { subagent_depth: 1 }, written: undefined, isTold: false },
])("the nesting depth never overrides $theirs", async ({ theirs, written, isTold }) => {
  write("../config/opencode/opencode.json", JSON.stringify(theirs));
  const { text } = await run();
  expect([json("opencode.jsonc").experimental, text.includes("subagent_depth")]).toEqual([written, isTold]);
});

test("the nesting depth joins the user's block, and follows the setting", async () => {
  const before = '{"experimental": {"todo": true}}';
  write("opencode.json", before);
  await share();
  write(".idumb/brain/config.json", '{"delegation": {"maxDepth": 5}}');
  await share();
  expect(json("opencode.json").experimental).toEqual({ todo: true, subagent_depth: 5 });

  await remove();
  expect(read("opencode.json")).toBe(before);
});

test("says how to get a command until the PATH has this build", async () => {
  const hint = `npm install -g --install-links ${join(root, COPY)}`;
  vi.stubEnv("PATH", `${join(top, "bin")}:${process.env.PATH}`);
  expect((await run()).text).toContain(hint);

  fs.mkdirSync(join(top, "bin"));
  fs.symlinkSync(join(clone, "dist/cli.js"), join(top, "bin/idumb"));
  expect((await run()).text).not.toContain(hint);
  expect((await run(install("../newer"))).text).toContain(hint);
});

test("outside git, uses the config that lists plugins", async () => {
  leaveGit();
  write("opencode.json", "{}");
  write(".opencode/opencode.jsonc", list("a"));

  await run();
  expect([json(".opencode/opencode.jsonc").plugin, read("opencode.json")]).toEqual([["a", "../.idumb/plugin"], "{}"]);
});

test.each<[string, () => string]>([
  ["another copy", () => install("../copy")],
  ["a module's URL", () => pathToFileURL(join(install("../a copy"), "dist/index.js")).href],
  ["a moved clone", () => "/gone/tools/apps/opencode-plugin"],
  ["a renamed clone", () => "/gone/iDumb/apps/opencode-plugin/"],
  ["an uninstalled package", () => "./node_modules/@idumb/opencode-plugin"],
  ["the npm name", () => "@idumb/opencode-plugin@1.0.0"],
])("replaces %s, keeping its options", async (_, old) => {
  write("opencode.json", list([old(), { a: 1 }], "b"));
  await share();
  expect(json("opencode.json").plugin).toEqual([[COPY, { a: 1 }], "b"]);
});

test("leaves lookalikes alone", async () => {
  const stranger = install("../idumb/apps/opencode-plugin", "stranger");
  const others = ["idumb-extras", "@idumb/opencode-plugin-x", stranger, "/gone/acme/apps/opencode-plugin"];
  write("opencode.json", list(...others));
  expect((await share()).text).toContain("/gone/acme/apps/opencode-plugin, which does not exist");
  expect(json("opencode.json").plugin).toEqual([...others, COPY]);
});

test("keeps one entry across configs, or changes none when one is read-only", async () => {
  const before = list("@idumb/opencode-plugin", "a", clone, clone);
  write("opencode.json", before);
  const second = write("opencode.jsonc", list(install("../copy"), "b"));
  for (const locked of [second, join(root, "opencode.json")]) {
    fs.chmodSync(locked, 0o444);
    await expect(share()).rejects.toThrow(`${locked}: it is read-only`);
    fs.chmodSync(locked, 0o644);
  }
  expect(read("opencode.json")).toBe(before);
  expect(read("opencode.jsonc")).toContain("copy");
  expect(status()).toBe("?? opencode.json\n?? opencode.jsonc\n");

  await share();
  expect([json("opencode.json").plugin, read("opencode.jsonc")]).toEqual([[COPY, "a"], list("b")]);
});

test("writes through links, and keeps the mode and the byte order mark", async () => {
  const real = write("../dotfiles/config", "\uFEFF{}");
  fs.chmodSync(real, 0o640);
  for (const name of ["opencode.json", "opencode.jsonc"]) fs.symlinkSync(real, join(root, name));
  await share();
  expect((await share()).data.changed).toBe(false);
  expect(fs.readFileSync(real, "utf8")).toBe(`\uFEFF{"plugin": ["${COPY}"], "experimental" : {"subagent_depth" : 3}}`);
  expect(fs.statSync(real).mode & 0o777).toBe(0o640);
});

test.each([
  ['{\n"a": 1\n"b": 2}', ", line 3: invalid JSON (comma expected)"],
  ["/* open", ", line 1: invalid JSON"],
  ['{\r\n"plugin": "a"}', ', line 2: "plugin" must be a list'],
  ['{"plugin": [\n1]}', ', line 2: a "plugin" entry must be'],
  ["[]", ", line 1: the config must be an object"],
  [Buffer.from("{} // café", "latin1"), ": it is not UTF-8"],
  [Buffer.from("{}", "utf16le"), ": it is not UTF-8"],
])("refuses %j and leaves it", async (content, problem) => {
  const path = write("opencode.json", content);
  await expect(run()).rejects.toThrow(path + problem);
  expect(fs.readFileSync(path)).toEqual(Buffer.from(content));
});

test("refuses a missing folder, a file and a broken link", async () => {
  await expect(run(clone, join(root, "typo"))).rejects.toThrow("typo does not exist");
  await expect(run(clone, write("a.txt", ""))).rejects.toThrow("a.txt is a file");
  fs.symlinkSync("gone", join(root, "opencode.json"));
  await expect(run()).rejects.toThrow("it links to a missing file");
});

const SCHEMA_ONLY = '{\n  "$schema": "https://opencode.ai/config.json"\n}\n';

test.each([undefined, "", "// later", "{}", SCHEMA_ONLY, '{"plugin": []}', '\uFEFF{\r\n\t"plugin": ["a"], // b\r\n}'])(
  "uninstall gives back %j, in the project and globally",
  async (before) => {
    for (const [folder, isGlobal] of [
      [".", false],
      ["../config/opencode", true],
    ] as const) {
      const names = [`${folder}/opencode.json`, `${folder}/tui.json`];
      if (before !== undefined) for (const name of names) write(name, before);
      const target = { dir: root, packageFolder: clone, isGlobal, isShared: !isGlobal };
      await init(target);
      for (const name of names) expect(read(name)).toContain(isGlobal ? "./idumb-plugin" : COPY);
      expect((await uninstall(target)).data.changed).toBe(true);
      expect((await uninstall(target)).data.changed).toBe(false);
      expect(names.map((name) => (fs.existsSync(join(root, name)) ? read(name) : undefined))).toEqual([before, before]);
    }
  },
);

test("uninstall keeps later edits and the user's data", async () => {
  await share();
  write("opencode.json", read("opencode.json").replace("{", '{"model": "m",'));
  write(".idumb/brain/anchors.json", "{}");
  expect((await uninstall({ dir: root, packageFolder: clone })).text).toContain(join(root, ".idumb"));
  expect(JSON.parse(read("opencode.json"))).toMatchObject({ model: "m", plugin: [] });
  expect(read(".idumb/brain/anchors.json")).toBe("{}");
});

test("a broken tui.json leaves the other config unwritten", async () => {
  write("tui.json", "{");
  await expect(run()).rejects.toThrow("tui.json, line 1");
  expect(fs.readdirSync(root).sort()).toEqual([".git", "tui.json"]);
});

test("uninstall recognises an entry for an install from git, and one under OpenCode 2's key", async () => {
  install("node_modules/idumb", "idumb");
  install("node_modules/idumb/apps/opencode-plugin");
  write("opencode.json", JSON.stringify({ plugin: ["./node_modules/idumb"], plugins: ["a", { package: clone }] }));

  await remove();
  expect(json("opencode.json")).toEqual({ plugin: [], plugins: ["a"] });
});
