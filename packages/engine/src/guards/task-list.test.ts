import { expect, test } from "vitest";
import { edit, fakeProject, shell, write } from "../testing/index.js";

const FIRST = "### 1. First\n- **Status**: [NOT STARTED]\n";
const SECOND = "### 2. Second\n- **Status**: [NOT STARTED]\n";
const BOTH = `${FIRST}\n${SECOND}`;
/** The safety net has its own say about uncommitted text, whether or not it holds tasks. */
const WITHOUT_NET = { safety: { enabled: false } };

/** Plays each step on a TODO.md that holds `text`, and gives its code with what the file held after it. */
async function play(steps, { committed = FIRST, text = BOTH, settings = {} } = {}) {
  const project = fakeProject({ files: { "notes.md": "Notes", ...(committed && { "TODO.md": committed }) }, settings });
  const outcomes = [];

  for (const { calls } of steps) {
    project.write("TODO.md", text);
    const session = await project.session();
    const outcome = await session.call(calls[0].tool, calls[0].input);
    const after = project.exists("TODO.md") ? project.read("TODO.md") : undefined;
    outcomes.push({ input: calls[0].input, code: outcome.refusal?.code ?? outcome.kind, after, outcome });
  }
  return outcomes;
}

test("a call that would lose an uncommitted task is refused", async () => {
  const commands = [
    "rm TODO.md",
    "rm -f *.md",
    "echo done > TODO.md",
    "cat > TODO.md <<E\n# Plan\nE",
    "echo x | tee TODO.md",
    "cp notes.md TODO.md",
    "mv TODO.md old.md",
    "git checkout -- TODO.md",
    "git restore .",
    "git reset --hard",
  ];
  const steps = [
    write("TODO.md", "- [ ] my plan"),
    write("TODO.md", FIRST),
    write("TODO.md", SECOND.replace("Second", "Mine")),
    edit("TODO.md", SECOND, ""),
    edit("TODO.md", "### 2. Second  \n-  **Status**: [NOT STARTED]", ""),
    ...commands.map(shell),
  ];

  for (const { input, code, after } of await play(steps)) {
    expect({ input, code, after }).toEqual({ input, code: "PROTECTED_FILE", after: BOTH });
  }
});

test("git clean is refused only when it reaches the file", async () => {
  const steps = [
    "git clean -f",
    "git clean -fd -e .idumb",
    "git clean -n",
    "git clean -f -e TODO.md",
    "git reset --hard",
  ];
  const outcomes = await play(steps.map(shell), { committed: "" });

  expect(outcomes.map(({ code }) => code)).toEqual(["PROTECTED_FILE", "PROTECTED_FILE", "allow", "allow", "allow"]);
});

test("other edits pass", async () => {
  const commands = [
    "echo note >> TODO.md",
    "echo note | tee -a TODO.md",
    "cp TODO.md copy.md",
    "sed -i s/Second/Other/ TODO.md",
    "grep -v First TODO.md > next.md && mv next.md TODO.md",
    `cat > TODO.md <<'E'\n${BOTH}E`,
    "git restore --staged TODO.md",
    "git clean -fd -e .idumb",
    "git stash",
    "git commit -qam Save && rm TODO.md",
  ];
  const steps = [
    write("TODO.md", `# Tasks\n\n${SECOND}`),
    write("TODO.md", BOTH.replace("Second", "Renamed")),
    write("docs/TODO.md", "x"),
    edit("TODO.md", "Second", "Renamed"),
    edit("TODO.md", "### 2.", "### 7."),
    edit("TODO.md", FIRST, ""),
    ...commands.map(shell),
  ];

  for (const { input, code, outcome } of await play(steps, { settings: WITHOUT_NET })) {
    expect({ input, code }).toEqual({ input, code: "allow" });
    expect(JSON.stringify(outcome)).not.toContain("put back");
  }
});

test.each([
  ["whose tasks are all committed", { committed: BOTH }],
  ["that is not iDumb's", { committed: "", text: "### 1. Milk\n- [ ] Eggs\n", settings: WITHOUT_NET }],
  ["at the observe level", { settings: { governance: { level: "observe" } } }],
])("a TODO.md %s may go", async (_, options) => {
  const outcomes = await play([write("TODO.md", "Mine"), shell("rm TODO.md")], options);

  expect(outcomes.map(({ after }) => after)).toEqual(["Mine", undefined]);
});

test("what an in-place editor or a script takes out is put back, and the agent is told", async () => {
  const steps = ["sed -i 4,5d TODO.md", `node -e "fs.writeFileSync('TODO.md', '')"`].map(shell);
  const outcomes = await play(steps);

  expect(outcomes.map(({ after }) => after)).toEqual([BOTH, SECOND]);
  for (const { outcome } of outcomes) expect(JSON.stringify(outcome)).toContain("put back");
});
