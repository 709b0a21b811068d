import { describe, expect, test } from "vitest";
import { proposeRules } from "./propose.js";

const rulesOf = (...blocks) => proposeRules(["## Commits", ...blocks].join("\n\n")).proposals.map(({ rule }) => rule);
const accepts = (subject, markdown) => rulesOf(markdown).every((rule) => new RegExp(rule.commitMessage).test(subject));

describe("a subject's format", () => {
  test.each([
    ["Write subjects in the form `<module>: <what it does>`.", "kiln/door: seal it", "Seal it"],
    ["Begin each subject with the crate name, like `glaze: thin it`.", "kiln: cool", "Cool"],
    ["```\n[component] Summary\n```", "[kiln] Cool", "kiln: cool"],
    ["Every subject must start with the ticket key: `POT-7 Cool slowly`.", "POT-12 Fire", "Fire"],
    ["Commit format: `feat:`, `fix:`, `docs:`", "fix: cool", "Cool"],
    ["Never end a subject with a full stop.", "Cool", "Cool."],
  ])("%j takes %j and refuses %j", (markdown, good, bad) => {
    expect(accepts(good, markdown)).toBe(true);
    expect(accepts("Merge branch 'clay'", markdown)).toBe(true);
    expect(accepts(bad, markdown)).toBe(false);
  });

  test.each([
    "Start hotfix commits with `[URGENT]`.",
    "Prefix a subject with `[quiet]` to silence the bot.",
    "Older commits use the format `area: summary`.",
    "Use the format `area: summary`, like `Cool slowly`.",
    "Use the format `area: summary`.\n\nExamples:\n\n- `Cool slowly`",
    "Use Conventional Commits.\n\nStart every subject with `[bot]`.",
    "Bullets in the body have no trailing period.",
  ])("does not follow from %j", (markdown) => {
    expect(rulesOf(markdown)).toEqual([]);
  });
});

describe("a trailer", () => {
  test.each([
    ["Append an `Assisted-by:` line to every commit.", "git commit*Assisted-by*"],
    ["Sign off each patch with `git commit -s`.", "git commit -s"],
    ["```sh\ngit commit -s  # always, for the DCO\n```", "git commit -s"],
  ])("is required by %j", (markdown, allowed) => {
    expect(rulesOf(markdown)).toMatchObject([
      { denyCommands: ["git commit"], except: expect.arrayContaining([allowed]) },
    ]);
  });

  test("can be forbidden", () => {
    expect(rulesOf("Do not add `Signed-off-by` lines.")[0].denyCommands).toContain("git commit -s");
  });

  test.each([
    "Add `Co-authored-by` to thank a helper.",
    "Include `Assisted-by` for substantial work.",
    "Always sign with `git commit -S`.",
  ])("does not follow from %j", (markdown) => {
    expect(rulesOf(markdown)).toEqual([]);
  });
});
