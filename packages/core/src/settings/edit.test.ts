import fc from "fast-check";
import { expect, test } from "vitest";
import { withoutSetting, withSetting } from "./edit.js";
import { valueAt } from "./keys.js";
import { parseLayer } from "./parse.js";

test.each([
  ["", '{\n  "turn": { "verify": "off" }\n}\n'],
  ["// mine\r\n", '// mine\r\n{\r\n  "turn": { "verify": "off" }\r\n}\r\n'],
  ['{"Turn.Verify": "always" /* why */}', '{"Turn.Verify": "off" /* why */}'],
  [
    '{\n\t"turn": {\n\t\t"stopLoops": true // a\n\t}\n}',
    '{\n\t"turn": {\n\t\t"stopLoops": true, // a\n\t\t"verify": "off"\n\t}\n}',
  ],
  ['{"turn": {"verify": "always"}, "turn": {}}', '{"turn": {"verify": "always"}, "turn": {"verify": "off"}}'],
  ['{"turn": null}', '{"turn": { "verify": "off" }}'],
])("sets a key in %j", (before, after) => {
  expect(withSetting(before, ["turn", "verify"], "off")).toBe(after);
});

test("a list's comments stay beside its items", () => {
  const list = (items) => `{ "gate": { "allowCommands": [\n${items}\n] } }`;
  const before = list('  "a", // first\n  "b",\n  "c" // third');

  expect(withSetting(before, ["gate", "allowCommands"], ["a", "c", "d"])).toBe(
    list('  "a", // first\n  "c", // third\n  "d"'),
  );
});

const SAMPLES = [
  [["turn", "verify"], "off", "always"],
  [["turn", "idleSeconds"], 0, 5],
  [
    ["gate", "allowCommands"],
    ["a // b", "c"],
    ["c", '"/* d */'],
  ],
  [["roles", "my.agent"], "reader", "builder"],
  [["languages", "node.js", "plan"], "x", "y"],
  [["workflow", "checkCommand"], "", "make"],
] as const;

const gap = fc.constantFrom("", " ", "\r\n  ", "/* note */", " // note\r\n");
const property = fc
  .tuple(fc.constantFrom(...SAMPLES), fc.boolean(), fc.boolean(), gap, gap, gap)
  .map(([[[first, ...below], value], isDotted, isUpper, a, b, c]) => {
    const head = isUpper ? first.toUpperCase() : first;
    const written = JSON.stringify(value).replace(/^\[/, `[${c}`);
    if (isDotted && below.length === 1) return `${a}"${head}.${below[0]}"${b}:${written}${c}`;

    return `${a}"${head}":${b}${below.reduceRight((inner, name) => `{${a}"${name}":${b}${inner}${c}}`, written)}${c}`;
  });
const file = fc
  .tuple(fc.array(property, { maxLength: 5 }), fc.boolean())
  .map(([properties, hasComma]) => `{${properties.join(",")}${hasComma && properties.length > 0 ? "," : ""}}`);

test("a change does what it says, and touches no other setting and no comment", () => {
  const valuesOf = (text) => SAMPLES.map(([path]) => valueAt(parseLayer(text).given, path));

  const check = fc.property(file, fc.nat(SAMPLES.length - 1), fc.boolean(), (before, index, isSet) => {
    const [path, , value] = SAMPLES[index];
    const after = isSet ? withSetting(before, path, value) : withoutSetting(before, path);

    expect(parseLayer(after).problems).toEqual([]);
    expect(valuesOf(after)).toEqual(valuesOf(before).with(index, isSet ? value : undefined));
    expect(after.split("note").length).toBe(before.split("note").length);
  });
  fc.assert(check, { seed: 22, numRuns: 1500 });
});
