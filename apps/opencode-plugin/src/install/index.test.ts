import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { beforeEach, expect, test, vi } from "vitest";
import { type InitResult, init } from "./index.js";
import { uninstall } from "./uninstall.js";

let top: string;
let root: string;
let clone: string;

beforeEach(() => {
  top = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "idumb-init-")));
  root = join(top, "project");
  execFileSync("git", ["init", "-q", root]);
  vi.stubEnv("XDG_CONFIG_HOME", join(top, "config"));
  clone = install("../tools/apps/opencode-plugin");
  return () => fs.rmSync(top, { recursive: true });
});

function write(name: string, content: string | Buffer): string {
  const path = join(root, name);
  fs.mkdirSync(dirname(path), { recursive: true });
  fs.writeFileSync(path, content);
  return path;
}

const install = (folder: string, name = "@idumb/opencode-plugin"): string =>
  dirname(write(`${folder}/package.json`, JSON.stringify({ name })));
const read = (name: string): string => fs.readFileSync(join(root, name), "utf8");
const list = (...plugin: unknown[]): string => JSON.stringify({ plugin });
const run = (packageFolder = clone, dir = root): Promise<InitResult> => init({ dir, packageFolder });

test("creates a config in the repository's root, once", async () => {
  const first = await run(clone, dirname(write("src/a.ts", "")));
  expect(first.data).toEqual({
    config: join(root, "opencode.json"),
    tuiConfig: join(root, "tui.json"),
    plugin: clone,
    changed: true,
  });
  expect(first.text).toContain("particular to this machine");
  const text = read("opencode.json");
  expect(JSON.parse(text)).toEqual({ $schema: "https://opencode.ai/config.json", plugin: [clone] });
  expect((await run()).data.changed).toBe(false);
  expect(read("opencode.json")).toBe(text);
  expect(fs.readdirSync(root).sort()).toEqual([".git", "opencode.json", "src", "tui.json"]);
});

test("uses the config that lists plugins, and pnpm's stable link relative to it", async () => {
  const real = install("node_modules/.pnpm/idumb@1.0.0/node_modules/idumb/apps/opencode-plugin");
  fs.symlinkSync(".pnpm/idumb@1.0.0/node_modules/idumb", join(root, "node_modules/idumb"));
  write("opencode.json", "{}");
  write(".opencode/opencode.jsonc", list("a"));
  expect((await run(real)).text).not.toContain("this machine");
  expect(read(".opencode/opencode.jsonc")).toBe('{"plugin":["a", "../node_modules/idumb/apps/opencode-plugin"]}');
  expect(read("opencode.json")).toBe("{}");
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
  await run();
  expect(read("opencode.json")).toBe(list([clone, { a: 1 }], "b"));
});

test("leaves lookalikes alone", async () => {
  const stranger = install("../idumb/apps/opencode-plugin", "stranger");
  const others = ["idumb-extras", "@idumb/opencode-plugin-x", stranger, "/gone/acme/apps/opencode-plugin"];
  write("opencode.json", list(...others));
  expect((await run()).text).toContain("/gone/acme/apps/opencode-plugin, which does not exist");
  expect(JSON.parse(read("opencode.json")).plugin).toEqual([...others, clone]);
});

test("keeps one entry across configs, or changes none when one is read-only", async () => {
  const before = list("@idumb/opencode-plugin", "a", clone, clone);
  write("opencode.json", before);
  const second = write("opencode.jsonc", list(install("../copy"), "b"));
  for (const locked of [second, join(root, "opencode.json")]) {
    fs.chmodSync(locked, 0o444);
    await expect(run()).rejects.toThrow(`${locked}: it is read-only`);
    fs.chmodSync(locked, 0o644);
  }
  expect(read("opencode.json")).toBe(before);
  expect(read("opencode.jsonc")).toContain("copy");
  expect(fs.readdirSync(root)).toHaveLength(3);
  await run();
  expect([read("opencode.json"), read("opencode.jsonc")]).toEqual([list("a", clone), list("b")]);
});

test("writes through links, and keeps the mode and the byte order mark", async () => {
  const real = write("../dotfiles/config", "\uFEFF{}");
  fs.chmodSync(real, 0o640);
  for (const name of ["opencode.json", "opencode.jsonc"]) fs.symlinkSync(real, join(root, name));
  await run();
  expect((await run()).data.changed).toBe(false);
  expect(fs.readFileSync(real, "utf8")).toBe(`\uFEFF{"plugin": [${JSON.stringify(clone)}]}`);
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
      const target = { dir: root, packageFolder: clone, isGlobal };
      await init(target);
      for (const name of names) expect(read(name)).toContain(clone);
      expect((await uninstall(target)).data.changed).toBe(true);
      expect((await uninstall(target)).data.changed).toBe(false);
      expect(names.map((name) => (fs.existsSync(join(root, name)) ? read(name) : undefined))).toEqual([before, before]);
    }
  },
);

test("uninstall keeps later edits and the user's data", async () => {
  await run();
  write("opencode.json", read("opencode.json").replace("{", '{"model": "m",'));
  write(".idumb/brain/anchors.json", "{}");
  expect((await uninstall({ dir: root, packageFolder: clone })).text).toContain(join(root, ".idumb"));
  expect(JSON.parse(read("opencode.json"))).toMatchObject({ model: "m", plugin: [] });
  expect(read(".idumb/brain/anchors.json")).toBe("{}");
});

test("a broken tui.json leaves the other config unwritten", async () => {
  write("tui.json", "{");
  await expect(run()).rejects.toThrow("tui.json, line 1");
  expect(fs.existsSync(join(root, "opencode.json"))).toBe(false);
});

test("a git install is registered by its path in the project", async () => {
  install("node_modules/idumb", "idumb");
  await run(install("node_modules/idumb/apps/opencode-plugin"));
  expect(JSON.parse(read("tui.json")).plugin).toEqual(["./node_modules/idumb/apps/opencode-plugin"]);
});
