import fc from "fast-check";
import { expect, test } from "vitest";
import { fakeProject } from "../testing/index.js";

const RULE = { denyContent: [String.raw`console\.log\((?!.*// ok)`], in: ["src/**"], except: ["*.test.ts"] };
const OLD = "one();\nconsole.log('old');\ntwo();\n";

function ruledProject(rule = RULE, files = {}) {
  const anchors = { version: 1, anchors: [{ content: "No logging", rules: [rule] }] };
  return fakeProject({
    settings: { safety: { enabled: false } },
    files: { ".idumb/brain/anchors.json": anchors, "src/a.ts": OLD, ...files },
  });
}

async function verdictOn(project, changes) {
  const { id } = await project.session();
  const absolute = changes.map((change) => ({ ...change, path: project.path(change.path), isSeenByHost: true }));
  const use = { kind: "write", tool: "patch", input: {}, changes: absolute };

  return (await project.engine.beforeTool({ session: id, id: "call", agent: "build", use })).kind;
}

const edits = (from, to) => [{ path: "src/a.ts", edits: [{ from, to }] }];

test.each([
  ["deny", "a new file", [{ path: "src/b.ts", content: "console.log(1)" }]],
  ["deny", "an edit", edits("one();", "console.log(1);")],
  ["deny", "an edit that completes a line", edits("one", "console.log")],
  ["deny", "an edit with other spacing", edits("  one();\n  console.log('old');", "console.log(1);")],
  ["deny", "a second copy of an old line", edits("two();", "console.log('old');")],
  ["allow", "an edit beside an old line", edits("console.log('old');\ntwo();", "console.log('old');\nthree();")],
  ["allow", "the same with other spacing", edits(" console.log('old');\n two();", " console.log('old');\n three();")],
  ["allow", "a line that is moved and indented", [{ path: "src/a.ts", content: '\tconsole.log("old")\r\none();' }]],
  ["allow", "what the lookahead lets through", edits("one();", "console.log(1); // ok")],
  ["allow", "an excepted file", [{ path: "src/a.test.ts", content: "console.log(1)" }]],
  ["allow", "another folder", [{ path: "scripts/a.ts", content: "console.log(1)" }]],
  [
    "allow",
    "a line that moves to another file",
    [...edits("console.log('old');", ""), { path: "src/b.ts", content: OLD }],
  ],
])("%s: %s, whatever the line endings", async (verdict, _name, changes) => {
  const project = ruledProject();
  expect(await verdictOn(project, changes)).toBe(verdict);

  project.write("src/a.ts", `\uFEFF${OLD.replaceAll("\n", "\r\n")}`);
  expect(await verdictOn(project, changes)).toBe(verdict);
});

test("no order or indentation of a file's own lines is a breach", async () => {
  const lines = ["console.log(1);", "console.log(1);", "a();", "console.log(2);", ""];
  const project = ruledProject();
  project.write("src/a.ts", lines.join("\n"));

  const rewrite = fc.tuple(fc.shuffledSubarray(lines), fc.constantFrom("\n", "\r\n", "\n\t", "  \n"));
  const isAllowed = async ([some, gap]) =>
    (await verdictOn(project, [{ path: "src/a.ts", content: some.join(gap) }])) === "allow";
  await fc.assert(fc.asyncProperty(rewrite, isAllowed), { seed: 1, numRuns: 15 });
});

test("an old line may be taken out by one call and put in by the next", async () => {
  const session = await ruledProject().session();

  await session.call("edit", { path: "src/a.ts", from: "console.log('old');\n", to: "" });
  const second = await session.call("edit", { path: "src/a.ts", from: "two();", to: "two();\nconsole.log('old');" });
  expect(second.kind).toBe("allow");
});

test("a rule about spacing sees a line that gains it, and not the CR of a line ending", async () => {
  const project = ruledProject({ denyContent: [String.raw`\s+$`] });

  expect(await verdictOn(project, edits("one();", "one(); "))).toBe("deny");
  expect(await verdictOn(project, [{ path: "b.ts", content: "a\r\nb\r\n" }])).toBe("allow");
  expect(await verdictOn(project, [{ path: "AGENTS.md", content: "a \n" }])).toBe("allow");
});

test("a shell command is refused when its line shows the text", async () => {
  const session = await ruledProject().session();
  const verdicts = {
    "echo 'console.log(1)' >> src/a.ts": "deny",
    "cd src && printf 'a\\nconsole.log(%s)\\n' 1 > b.ts": "deny",
    "cat > src/b.ts <<'END'\nconsole.log(`a`);\nEND": "deny",
    "echo 'console.log(1)' | tee -a src/a.ts": "deny",
    "echo 'console.log(1)' 2> src/errors.txt": "allow",
    "> src/c.ts; echo 'console.log(1)'": "allow",
    "echo \"$(grep -c 'console.log(' src/a.ts)\" > src/count.txt": "allow",
    "echo 'console.log(1)' > b.ts; echo x > src/b.ts": "allow",
    [`cat > src/a.ts <<END\n${OLD}three();\nEND`]: "allow",
  };

  for (const [command, kind] of Object.entries(verdicts)) {
    expect((await session.shell(command)).kind, command).toBe(kind);
  }
});

test("check judges content, and names the line and the rule", async () => {
  const { text, data } = await ruledProject().cli("check", '--write src/b.ts --content "console.log(1)"');

  expect(data).toMatchObject({ verdict: "deny", code: "ANCHOR_DENIED" });
  expect(text).toMatch(/console\.log\(1\).*src\/b\.ts.*No logging/);
});

test("a slow pattern that was written by hand stops nothing, and the user is told", async () => {
  const project = ruledProject({ denyContent: ["^(a+)+$"] });

  expect(await verdictOn(project, [{ path: "b.ts", content: `${"a".repeat(100)}!` }])).toBe("allow");
  expect(project.toasts.join()).toContain("too slow");
});
