import { describe, expect, test } from "vitest";
import { proposeRules } from "./propose.js";

const rulesOf = (...blocks) => proposeRules(blocks.join("\n\n")).proposals.map(({ rule }) => rule);
const fenced = (...lines) => ["```sh", ...lines, "```"].join("\n");

const CHECK = "Run `just verify` before committing.";
const FORMAT = "## Commits\n\nWrite Conventional Commits.";
const required = { require: ["just verify"], before: ["git commit"] };

describe("a check is due for every commit", () => {
  test.each(["Testing", "House rules", "Git etiquette", "Things to know"])("under the heading %s", (heading) => {
    expect(rulesOf(`## ${heading}`, CHECK)).toEqual([required]);
  });

  test.each(["Glaze mixer", "Testing `apps/kiln`", "Checks for the backend"])("but not under %s", (heading) => {
    expect(rulesOf(`## ${heading}`, "### Checks", CHECK)).toEqual([]);
  });

  test.each([
    "- Swift: `just ios`",
    "- `just shots` - for layout changes",
    "- `just msi` (Windows)",
    fenced("cd kiln", "just verify"),
    fenced("just lint", "# or everything", "just verify"),
  ])("but not as %j", (step) => {
    expect(rulesOf("## Before committing", step)).toEqual([]);
  });

  test("unless another line lets some changes go without it", () => {
    expect(rulesOf(CHECK, "A typo fix needs no tests, so skip them.")).toEqual([]);
    expect(rulesOf(CHECK, "Docs-only work can skip `just verify`.")).toEqual([]);
    expect(rulesOf(CHECK, "Docs-only work can skip `just bench`.")).toEqual([required]);
    expect(rulesOf(CHECK, "Never skip the tests, even for a typo.")).toEqual([required]);
  });

  test("unless another line gives it as one of two ways", () => {
    expect(rulesOf(CHECK, "Before a commit, `just lint` will do (or `just verify`).")).toEqual([]);
  });

  test("unless its section has one command that does it all", () => {
    expect(rulesOf("## Before committing", fenced("just verify"), "`just ci` runs all of these.")).toEqual([]);
  });

  test("where an earlier sentence announces the list", () => {
    expect(rulesOf("Before committing, run the following. Each is quick:", fenced("just verify"))).toEqual([required]);
  });

  test("while the command that repairs it is not", () => {
    expect(rulesOf("## Before committing", fenced("just verify", "just verify --fix"))).toEqual([required]);
  });
});

describe("a format of commits", () => {
  const accepts = (subject, ...blocks) => new RegExp(rulesOf(...blocks)[0].commitMessage).test(subject);

  test("takes any lower-case type, unless its list is called complete", () => {
    expect(accepts("glaze: thin it", FORMAT, "Types: `feat`, `fix`")).toBe(true);
    expect(accepts("glaze: thin it", FORMAT, "The type must be one of `feat`, `fix`")).toBe(false);
    expect(accepts("Thin the glaze", FORMAT)).toBe(false);
  });

  test.each(["For example, `KILN-4 fix: cool slowly`.", "Examples:\n\n- `Cool slowly`", fenced("🔥 feat: fire twice")])(
    "is dropped if the file shows %j",
    (example) => {
      expect(rulesOf(FORMAT, example)).toEqual([]);
    },
  );

  test.each(["Bad examples:\n\n- `Did things`", 'Use the imperative, like "Cool slowly".'])("outlasts %j", (line) => {
    expect(rulesOf(FORMAT, line)).toHaveLength(1);
  });

  test("has room for the longest example", () => {
    const rules = rulesOf("Keep commit subjects under 20 characters.", "A good commit: `fix: cool the kiln slowly`");

    expect(rules).toEqual([{ commitMessage: "^.{1,25}$" }]);
  });

  test.each([
    "## Pull requests\n\nFollow Conventional Commits.",
    "Conventional Commits are welcome.",
    "Write Conventional Commits or plain sentences.",
    "A commit message is longer than 15 characters.",
  ])("does not come of %j", (markdown) => {
    expect(rulesOf(markdown)).toEqual([]);
  });
});

test("a file that the reader is told to edit is left out of its protected folder", () => {
  expect(rulesOf("Never edit `words/`.", "Add new phrases to `words/en.json`.")).toEqual([
    { denyPaths: ["words/"], except: ["words/en.json"] },
  ]);
});

test("main is not protected if some changes may go there", () => {
  expect(rulesOf("Never push to main.", "Tiny fixes may land directly on `main`.")).toEqual([]);
});

test("a line that opens with a condition is about that case to its end", () => {
  expect(rulesOf("If there is a `.hg` folder, this is Mercurial. Mind that. Never use `git`.")).toEqual([]);
});

test.each([
  ["Never edit generated code - notably `a/` and everything under `b/`.", { denyPaths: ["a/", "b/"] }],
  ["Files matching `*.gen.go` in `api/` come from a tool. Never edit them.", { denyPaths: ["*.gen.go"] }],
  ["Write semantic commits.", { commitMessage: expect.stringContaining("Merge") }],
  ["I handle git.", { askCommands: ["git commit", "git push"] }],
  ["Work on a topic branch, not on `trunk`.", { denyCommands: ["git commit"], onBranch: ["trunk"] }],
  ["Tidy up before committing - run `just verify`.", required],
  ["After every change, run `just verify` before committing.", required],
  ["Run `just verify` before pushing commits.", { require: ["just verify"], before: ["git push"] }],
  ["Keep a commit subject under 60 characters, body under 90.", { commitMessage: "^.{1,60}$" }],
  ["Put keys in `.env` and never commit it.", { denyCommands: ["git add .env", "git add * .env"] }],
])("%s", (line, rule) => {
  expect(rulesOf(line)).toEqual([rule]);
});

test("an opening about all work is a condition once it names a place", () => {
  expect(rulesOf("When making changes to the parser, never run `just fmt`.")).toEqual([]);
});

test("files of one kind in one folder do not stand for all of that kind", () => {
  expect(rulesOf("`*.go` in `api/` come from a tool. Never edit them.")).toEqual([]);
});

test("a checklist for submissions holds for a pull request", () => {
  expect(rulesOf("## Pre-submission checklist", fenced("just verify"))).toEqual([
    { require: ["just verify"], before: ["gh pr create"] },
  ]);
});

test("a sign-off may be asked for by the certificate's full name", () => {
  const rules = rulesOf("All commits must be signed off under the Developer Certificate of Origin.");

  expect(rules).toHaveLength(1);
  expect(rules).toEqual(rulesOf("All commits must be signed off under the DCO."));
});

test("each of a list of unquoted scripts is required", () => {
  expect(rulesOf("Run yarn run a1, yarn run b1 and yarn run c1 before pushing.")).toHaveLength(3);
});

describe("a ban on editing generated files", () => {
  const BAN = "Do not modify generated code.";

  test("covers what another line calls generated", () => {
    const { proposals } = proposeRules(`- \`kiln/stubs/\` - generated bindings\n\n${BAN}`);
    expect(proposals).toMatchObject([{ lead: "Do not modify generated code", rule: { denyPaths: ["kiln/stubs/"] } }]);
  });

  test.each(["`kiln/` - generated bindings and their wrappers", "`db/migrations/` - generated by the ORM"])(
    "does not cover %j",
    (line) => {
      expect(rulesOf(line, BAN)).toEqual([]);
    },
  );

  test("is needed for such a line to give a rule", () => {
    expect(rulesOf("`kiln/stubs/` - generated bindings")).toEqual([]);
  });
});
