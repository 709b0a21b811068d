import { expect, test } from "vitest";
import { fakeProject } from "../testing/index.js";
import { anchorGroup } from "./anchor.js";
import { commandGroups } from "./index.js";
import { parseSlash } from "./slash.js";

const groups = commandGroups(anchorGroup);
const parse = (typed: string) => {
  const [name, ...words] = typed.split(" ");
  return parseSlash(
    groups.find((group) => group.name === name),
    words.join(" "),
  );
};

test("every command names an unknown option, and no other", () => {
  for (const { name, args = [], fallback } of groups.flatMap(({ commands }) => commands)) {
    // Free text may hold the options of any program.
    if (fallback === "text" || args.some(({ text, refusesOptions }) => text && !refusesOptions)) continue;

    const required = args.filter(({ optional }) => !optional).map(({ name }) => (name === "status" ? "blocked" : "1"));
    for (const options of ["--bogus", "--json --bogus=1", "--bogus x --json"]) {
      const line = [name, ...required, options].join(" ");
      expect(() => parse(line), line).toThrow(/^--bogus is not an option/);
    }
  }
});

test.each([
  ['anchor Never push --deny-command "git push*" --bogus', /^--bogus is not/],
  ['anchor Never push --deny-command "git push*" --priorty high', /^--priorty .* Did you mean --priority\?/],
  ["task Fix it --priorty high", /^--priorty is not/],
  ["task set 1 blocked --reson x", /^--reson .* Did you mean --reason\?/],
  ["task list --redy", /^--redy .* Did you mean --ready\?/],
  ['anchor "Never push" --bogus', /^--bogus is not/],
  ["anchor --local --bogus", /^--bogus is not/],
  ["style --inof terse", /^--inof .* Did you mean --info\?/],
])("/%s", (line, message) => {
  expect(() => parse(line)).toThrow(message);
});

test.each(["Never pass --locale", "Never mix --local --force", "list --all flags in the docs", "Run ls -l"])(
  "%j is text",
  (text) => {
    expect(parse(`anchor ${text}`).input.text("text")).toBe(text);
  },
);

test("`style list` lists, unless a style has that name", async () => {
  const project = fakeProject();
  expect((await project.cli("style", "list")).text).toContain("* default");

  project.write(".idumb/brain/styles/list.md", "Answer in lists.");
  await project.cli("style", "list");
  expect((await project.cli("style")).text).toContain("* list");
});
