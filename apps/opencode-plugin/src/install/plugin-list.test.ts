import fc from "fast-check";
import { type ParseError, parse } from "jsonc-parser";
import { expect, test } from "vitest";
import { addDepth, removeDepth } from "./depth-setting.js";
import { addPlugin, listPlugins, removePlugin } from "./plugin-list.js";

test.each([
  ['{"plugin": ["a"]}', '{"plugin": ["a", "x"]}'],
  ['{"plugin": ["a" /* why */]}', '{"plugin": ["a" /* why */, "x"]}'],
  ['{\n  "plugin": [\n    "a" // why\n  ]\n}', '{\n  "plugin": [\n    "a", // why\n    "x"\n  ]\n}'],
  ['{\n\t"plugin": [\n\t\t// "off"\n\t]\n}', '{\n\t"plugin": [\n\t\t// "off"\n\t\t"x"\n\t]\n}'],
  ['\uFEFF{\r\n\t"a": 1,\r\n}\r\n', '\uFEFF{\r\n\t"a": 1,\r\n\t"plugin": ["x"],\r\n}\r\n'],
  ['{"plugin": ["a"], "plugin": ["b"]}', '{"plugin": ["a"], "plugin": ["b", "x"]}'],
  ['{"n": {env:N}, "plugin": ["{env:A}"]}', '{"n": {env:N}, "plugin": ["{env:A}", "x"]}'],
])("adds in the layout of %j", (before, after) => {
  expect(addPlugin(before, "x")).toBe(after);
});

test.each(["", " \n", "\uFEFF", "// later", "// later\n", "// a\r\n// b"])("starts a config after %j", (text) => {
  const result = addPlugin(text, "x");
  expect(result.startsWith(text)).toBe(true);
  expect(removePlugin(result, 0)).toBe(text);
  expect(read(result)).toEqual({ $schema: "https://opencode.ai/config.json", plugin: ["x"] });
});

test("emptying a repeated key does not revive the earlier list", () => {
  expect(listPlugins(removePlugin('{"plugin": ["a"], "plugin": ["x"]}', 0))).toEqual([]);
});

test("reads and removes entries under OpenCode 2's key", () => {
  const text = '{"plugin": ["a"], "plugins": ["-b", {"options": {}, "package": "c"}]}';

  expect(listPlugins(text)).toEqual([
    { key: "plugin", index: 0, spec: "a" },
    { key: "plugins", index: 0, spec: "-b" },
    { key: "plugins", index: 1, spec: "c" },
  ]);
  expect(removePlugin(text, 1, undefined, "plugins")).toBe('{"plugin": ["a"], "plugins": ["-b"]}');
});

const gap = fc.constantFrom("", "", " ", "\n", "\n  ", " \r\n\t", " // note, ] \n", "/* note, } */", "\n// note\r\n ");
const entry = fc.constantFrom('"a"', '"b//c"', '"],"', '["d", {"plugin": [1]}]');

function container(open: string, items: fc.Arbitrary<string[]>, close: string): fc.Arbitrary<string> {
  const padded = items.chain((list) => fc.tuple(...list.map((item) => fc.tuple(gap, fc.constant(item), gap))));
  return fc.tuple(padded, fc.boolean(), gap).map(([list, comma, end]) => {
    const body = list.map((parts) => parts.join("")).join(",");
    return `${open}${body}${comma && body ? "," : ""}${end}${close}`;
  });
}

const properties = container("[", fc.array(entry, { maxLength: 4 }), "]").chain((list) =>
  fc.shuffledSubarray([`"plugin": ${list}`, '"model": "m"', '"agent": {"plugin": ["z"]}']),
);
const config = fc.tuple(fc.constantFrom("", "\uFEFF"), gap, container("{", properties, "}")).map((p) => p.join(""));
const runs = { seed: 1, numRuns: 2000 };

function read(text: string): { plugin?: unknown[] } {
  const errors: ParseError[] = [];
  const value = parse(text.replace("\uFEFF", ""), errors, { allowTrailingComma: true });
  expect(errors).toEqual([]);
  return { plugin: [], ...value };
}

test("adding appends one entry, and removing it gives back the bytes", () => {
  const property = fc.property(config, fc.string(), (text, spec) => {
    const { plugin = [], ...rest } = read(text);
    const added = addPlugin(text, spec);
    expect(read(added)).toEqual({ ...rest, plugin: [...plugin, spec] });
    expect(removePlugin(added, plugin.length)).toBe(text);
  });
  fc.assert(property, runs);
});

test("removing any entry keeps the other entries, settings and comments", () => {
  const property = fc.property(config, fc.nat(), (text, pick) => {
    const { plugin = [], ...rest } = read(text);
    fc.pre(plugin.length > 0);
    const index = pick % plugin.length;
    const removed = removePlugin(text, index);
    expect(read(removed)).toEqual({ ...rest, plugin: plugin.toSpliced(index, 1) });
    expect(removed.match(/note/g)).toEqual(text.match(/note/g));
  });
  fc.assert(property, runs);
});

test("adding a depth keeps the rest, and removing it gives back the bytes", () => {
  const blocks = container("{", fc.subarray(['"todo": true', '"a": {}']), "}");
  const configs = blocks.chain((block) =>
    container("{", fc.shuffledSubarray([`"experimental": ${block}`, '"b": 1']), "}"),
  );

  const property = fc.property(configs, fc.nat(20), (text, depth) => {
    const added = addDepth(text, depth);
    expect(read(added)).toEqual({ ...read(text), experimental: { ...read(text).experimental, subagent_depth: depth } });
    expect(removeDepth(added)).toBe(text);
  });
  fc.assert(property, { ...runs, numRuns: 500 });
});
