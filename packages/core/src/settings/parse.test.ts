import fc from "fast-check";
import { expect, test } from "vitest";
import { parseSettings } from "./parse.js";

test.each([
  '{"anchors":{"budgetChars":9}}',
  '\uFEFF{\r\n// room\r\n"anchors": {"budgetChars": 9,},\r\n}',
  '{"Anchors":{"budget_chars":9}}',
  '{"anchors.budgetChars":9,"user":{"name":"kept by an earlier tool"}}',
  '{"anchors.budgetChars":9,"$schema":"x","version":1,"//":"a note"}',
  '{"anchors.budgetChars":9,"version":"0.3.1","hierarchy":{},"enforcement":{}}',
])("reads %j", (text) => {
  expect(parseSettings(text)).toMatchObject({ settings: { anchors: { budgetChars: 9 } }, problems: [] });
});

test.each([
  ['{"anchors":{"budgetChars":-1},"staleness":{"hours":2}}', "anchors.budgetChars cannot be -1"],
  ['{"anchor":{},"staleness":{"hours":2}}', "Did you mean anchors?"],
  ['{"gaet":{},"staleness":{"hours":2}}', "Did you mean gate?"],
  ['{"level":"strict","staleness":{"hours":2}}', "level is not a setting. Did you mean governance.level?"],
  ['{"user":{},"Level":"strict","staleness":{"hours":2}}', "Did you mean governance.level?"],
  ['{"gate":{"auto_commit":false},"staleness":{"hours":2}}', "Did you mean workflow.autoCommit?"],
  ['{"timeoutSeconds":1,"staleness":{"hours":2}}', "delegation.timeoutSeconds or errors.timeoutSeconds?"],
  ['{"governance":{"roles":{}},"staleness":{"hours":2}}', "Did you mean roles, at the top level?"],
  ['{"languages":{"go":{"implment":"x"}},"staleness":{"hours":2}}', "Did you mean implement?"],
  ['{"rules":[],"staleness":{"hours":2}}', "rules is not a setting. Did you mean roles?"],
  ['{"hooks":[],"staleness":{"hours":2}}', "hooks is not a setting. Known here: governance, roles"],
  ['{"staleness":{"hours":2}\n"gate":{}}', "Line 2"],
])("names the fault in %j and keeps the rest", (text, problem) => {
  expect(parseSettings(text)).toMatchObject({
    settings: { anchors: { budgetChars: 6000 }, staleness: { hours: 2 } },
    problems: [expect.stringContaining(problem)],
  });
});

test("deep nesting is reported", () => {
  expect(parseSettings("[".repeat(200_000)).problems).toEqual([expect.stringContaining("nested")]);
});

test("no value of one section harms another", () => {
  const holds = (anchors) =>
    parseSettings(JSON.stringify({ anchors, staleness: { hours: 2 } })).settings.staleness.hours === 2;
  fc.assert(fc.property(fc.oneof(fc.jsonValue(), fc.record({ budgetChars: fc.jsonValue() })), holds), { seed: 1 });
});

test("a command is trimmed, so that a blank one is empty", () => {
  const { settings } = parseSettings('{"workflow":{"checkCommand":" make test\\n"},"errors":{"command":" \\t"}}');
  expect([settings.workflow.checkCommand, settings.errors.command]).toEqual(["make test", ""]);
});

test("a mistyped role makes its agent a reader", () => {
  expect(parseSettings('{"roles":{"docs":"raeder"}}')).toMatchObject({
    settings: { roles: { docs: "reader" } },
    problems: [expect.stringMatching(/roles\.docs.*reader is used/)],
  });
});
