import fc from "fast-check";
import { expect, test } from "vitest";
import { project, task } from "./testing/project.js";

const PLAIN = `# Plans

## Soon
- [ ] Add [retry](https://example.com)
  It fails on 503.
  - [x] Back off
    - [ ] 1.5 times longer
- [x] Ship it
**Dependencies**: 7

\`\`\`
- [ ] An example
\`\`\`
`;

const ADOPTED = `# Plans

## Soon

### 1. Add [retry](https://example.com)
- **Status**: [NOT STARTED]
- **Description**:
  > It fails on 503.
- **Subtasks**:
  - [x] 1.1 Back off
    - [ ] 1.2 1.5 times longer

### 2. Ship it
- **Status**: [COMPLETED]

<!-- end of task -->

**Dependencies**: 7

\`\`\`
- [ ] An example
\`\`\`
`;

const SPEC = "specs/001-login/tasks.md";
const SPEC_KIT = `---
description: Login
---
# Tasks: Login

## Phase 1: Setup

- [X] T001 [P] Make the model
- [ ] T002 [US1] Make the service (depends\u00a0on T001)

**Checkpoint**: It logs in
`;

test.each([
  ["as it is", (text) => text],
  ["with CRLF and a BOM", (text) => `\uFEFF${text.replaceAll("\n", "\r\n")}`],
])("a plain TODO.md %s is adopted in place, once", async (_, saved) => {
  const { board, get } = project({ "TODO.md": saved(PLAIN) });
  expect(await board.checkboxes()).toHaveLength(4);

  expect(await board.adopt()).toMatchObject([{ description: "It fails on 503." }, { dependencies: [] }]);
  expect(await board.adopt()).toEqual([]);
  expect(get("TODO.md")).toBe(saved(ADOPTED));

  await board.remove(2);
  expect(get("TODO.md")).toContain("**Dependencies**: 7");
  expect(await board.get(1)).toMatchObject({ dependencies: [] });
});

test("spec-kit's list is copied with its ids, and later only its new items", async () => {
  const { board, get, put } = project({
    "TODO.md": task(4, "PLANNED", "**Criteria**:\n  - [ ] Mine"),
    [SPEC]: SPEC_KIT,
  });

  expect(await board.adopt()).toMatchObject([
    { number: 5, title: "T001 [P] Make the model", status: "completed" },
    { number: 6, title: "T002 [US1] Make the service (depends\u00a0on T001)", dependencies: [5] },
  ]);
  expect(get(SPEC)).toBe(SPEC_KIT);

  await board.edit(5, { title: "Model" });
  await board.remove(6);
  put(SPEC, `${SPEC_KIT.replace("[ ]", "[x]")}- [ ] T003 Log out\n`);

  expect(await board.adopt(SPEC)).toMatchObject([{ number: 7, title: "T003 Log out" }]);
  expect(get("TODO.md").match(/It logs in|description: Login|Phase 1/g)).toHaveLength(3);
  expect(await board.drift()).toEqual([]);
});

test.each(["../other.md", "missing.md", "specs"])("%s cannot be adopted", async (file) => {
  await expect(project({ [SPEC]: SPEC_KIT }).board.adopt(file)).rejects.toThrow("is no file in this project");
});

test("no text and no tick is lost, and a second adoption changes nothing", async () => {
  const boxes = [
    "- [ ] @",
    "* [x] @ #",
    "1. [ ] @",
    "  - [ ] @",
    "\t- [x] @",
    "      + [X] @",
    "- [~] @",
    `- [ ] ${"long ".repeat(70)}@`,
  ];
  const others = [
    "",
    "---",
    "## @",
    "### @",
    "#### @",
    "@",
    "  @",
    "- @",
    "  - **Status**: @",
    "**Parent**: 3 @",
    "> @",
  ];
  const line = fc.constantFrom(...boxes, ...boxes, ...others, "```\n- [ ] @\n```", "  ```\n  @\n  ```", "<!-- @ -->");
  const file = fc.constantFrom("TODO.md", SPEC);

  await fc.assert(
    fc.asyncProperty(
      fc.array(line, { maxLength: 14 }),
      file,
      fc.constantFrom("\n", "\r\n"),
      async (lines, path, end) => {
        const written = ["- [ ] @", ...lines].map((text, index) => text.replace("@", `word${index}.`)).join("\n");
        const { board, get } = project({ [path]: written.replaceAll("\n", end) });
        const listed = await board.checkboxes();

        const tasks = await board.adopt();
        const text = get("TODO.md");
        expect(text.match(/word\d+\./g)).toEqual(written.match(/word\d+\./g));

        const all = tasks.flatMap((each) => [each, ...each.subtasks]);
        expect(all.map(({ status }) => status === "completed")).toEqual(listed.map(({ isTicked }) => isTicked));
        expect(tasks.filter(({ parent }) => parent)).toEqual([]);

        expect(await board.adopt()).toEqual([]);
        expect(get("TODO.md")).toBe(text);
      },
    ),
    { seed: 22, numRuns: 40 },
  );
});
