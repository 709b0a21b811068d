import { rmSync, symlinkSync, writeFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { fakeProject, prefixBreaks, returns, times } from "../../testing/index.js";
import { importRules } from "./import-rules.js";

const STORE = ".idumb/brain/anchors.json";
const never = (command) => `- Never run \`${command}\`.\n`;
const ADVICE = "- Keep functions small.\n";
const RULES = `# Rules\n\n${never("git push")}${ADVICE}${never("make release")}`;

const run = (project, line = "") => project.cli("anchor", `import ${line}`);
const offers = async (project, line = "") =>
  (await run(project, line)).data.map(({ change, file, line }) => `${change} ${file}:${line}`);
const stored = async (project) => (await project.cli("anchor", "list")).data;
const isAllowed = async (project, command) => (await project.cli("check", command)).data.allowed;

test.each([
  ["Never delete `data/`.", ["rm ./data/a", "cd data && rm a", "git rm data/a"], ["rm a", "git rm --cached data/a"]],
  [
    "Ask before adding dependencies.",
    ["pnpm install left-pad", "npm i -D left-pad"],
    ["pnpm install", "pnpm install --frozen-lockfile", "npm i --legacy-peer-deps", "npm install --silent"],
  ],
])("%j holds for each spelling", async (line, stopped, passed) => {
  const project = fakeProject({ files: { "AGENTS.md": `- ${line}\n`, "data/a": "", a: "" } });
  await run(project, "--yes");

  for (const command of [...stopped, ...passed]) {
    expect([command, await isAllowed(project, `'${command}'`)]).toEqual([command, passed.includes(command)]);
  }
});

describe("proposing and accepting", () => {
  test("it proposes with line and options, counts the advice, and writes nothing", async () => {
    const project = fakeProject({ files: { "AGENTS.md": RULES } });
    const { text, data } = await run(project);

    expect(text).toMatch(/1\. AGENTS\.md:3 +Never run `git push`\.\n +--deny-command "git push/);
    expect(text).toContain("2 proposals. 1 line stays advice.");
    expect(data[1]).toMatchObject({
      line: 5,
      text: "Never run `make release`.",
      rule: { denyCommands: expect.any(Array) },
    });
    expect(project.exists(".idumb")).toBe(false);
  });

  test("only what is accepted holds, and a refusal quotes its line", async () => {
    const project = fakeProject({ files: { "AGENTS.md": RULES } });
    expect((await run(project, "--accept 2")).text).toMatch(/Not accepted:\n1\. AGENTS\.md:3/);

    expect(await isAllowed(project, "git push")).toBe(true);
    expect((await project.cli("check", "make release")).text).toContain('"Never run `make release`." (AGENTS.md:5)');
  });

  test.each(["--accept 1 2", "--accept 1,2", "AGENTS.md --accept 2 --accept 1 2", "--yes"])(
    "%s takes both",
    async (line) => {
      const project = fakeProject({ files: { "AGENTS.md": RULES } });
      await run(project, line);

      expect(await stored(project)).toHaveLength(2);
    },
  );

  test.each(["--accept 1 3", "--accept 0", "--accept one", "--accept", "--accept 1 --yes"])(
    "%s takes none",
    async (line) => {
      const project = fakeProject({ files: { "AGENTS.md": RULES } });

      await expect(run(project, line)).rejects.toMatchObject({ kind: "usage" });
      expect(project.exists(STORE)).toBe(false);
    },
  );

  test("in a terminal, what the user picks is accepted", async () => {
    const project = fakeProject({ files: { "AGENTS.md": RULES } });
    const { workspace } = project.engine;
    await importRules({ workspace, invokedVia: "cli", lineage: [], pick: async () => [1] }, {});

    expect(await offers(project)).toEqual(["add AGENTS.md:3"]);
  });

  test("an agent may look, and cannot accept", async () => {
    const project = fakeProject({ files: { "AGENTS.md": RULES } });
    expect(await isAllowed(project, "idumb anchor import AGENTS.md --json")).toBe(true);

    for (const command of [
      "idumb anchor import --yes",
      "npx idumb anchor import AGENTS.md --accept=1",
      "idumb anchor import $FLAG",
      "echo --yes | xargs idumb anchor import",
    ]) {
      expect(await isAllowed(project, command), command).toBe(false);
    }
  });

  test("a sentence that starts with the word is still pinned", async () => {
    const project = fakeProject();
    await project.cli("anchor", "Import types from src/types.ts only");
    await project.cli("anchor", "import nothing");

    expect(await stored(project)).toHaveLength(2);
  });

  test("a pin of the same text is the user's own, and outlives the line", async () => {
    const project = fakeProject({ files: { "AGENTS.md": never("git push") } });
    await run(project, "--yes");
    await project.cli("anchor", 'add "Never run `git push`." --deny-command "git send-pack*"');
    project.write("AGENTS.md", ADVICE);
    await run(project, "--yes");

    expect(await isAllowed(project, "git push")).toBe(true);
    expect(await isAllowed(project, "git send-pack x")).toBe(false);
  });
});

describe("files", () => {
  test.each([true, false])(
    "it finds nested files in any case, but not in others' folders (git: %s)",
    async (hasGit) => {
      const names = ["claude.md", "web/Agents.MD", "vendor/x/AGENTS.md", "node_modules/x/AGENTS.md", "NOT-AGENTS.md"];
      const files = Object.fromEntries(names.map((name, at) => [name, never(`make goal${at}`)]));
      const project = fakeProject({ files: { ...files, ".gitignore": "vendor\n" } });
      if (!hasGit) rmSync(project.path(".git"), { recursive: true });

      expect(await offers(project)).toEqual(["add claude.md:1", "add web/Agents.MD:1"]);
    },
  );

  test("one line in two folders is two rules, each for its folder", async () => {
    const project = fakeProject({ files: { "a/AGENTS.md": never("git push"), "b/AGENTS.md": never("git push") } });
    await run(project, "--yes");

    expect((await project.cli("check", "cd a && git push")).text).toContain("a/AGENTS.md:1");
    expect((await project.cli("check", "cd b && git push")).text).toContain("b/AGENTS.md:1");
    expect(await isAllowed(project, "git push")).toBe(true);
  });

  test("a link, a twin and a shared line are read once", async () => {
    const project = fakeProject({ files: { "AGENTS.md": RULES, "web/x": "" } });
    symlinkSync("../AGENTS.md", project.path("web/CLAUDE.md"));
    project.write("CLAUDE.md", RULES.replaceAll("\n", "\r\n") + never("make deploy"));

    expect(await offers(project)).toEqual(["add AGENTS.md:3", "add AGENTS.md:5", "add CLAUDE.md:6"]);
    expect((await run(project)).text).toContain("1 line stays advice");
  });

  test.each([
    ["CRLF and a BOM", Buffer.from(`\uFEFF${RULES.replaceAll("\n", "\r\n")}`)],
    ["UTF-16", Buffer.from(`\uFEFF${RULES}`, "utf16le")],
  ])("%s is no change", async (_, bytes) => {
    const project = fakeProject({ files: { "AGENTS.md": RULES } });
    const clean = (await run(project)).data;
    writeFileSync(project.path("AGENTS.md"), bytes);

    expect((await run(project)).data).toEqual(clean);
  });

  test("no file, no rule, and a file that cannot be used each say so", async () => {
    const project = fakeProject({ files: { "docs/tips.md": ADVICE, "big.md": "x".repeat(300_000), "a.bin": "a\0" } });

    expect((await run(project)).text).toContain("No AGENTS.md or CLAUDE.md was found");
    expect((await run(project, "docs/tips.md --yes")).text).toContain("no rules found to enforce. 1 line stays advice");
    await expect(run(project, "gone.md")).rejects.toThrow("gone.md does not exist");
    await expect(run(project, "big.md")).rejects.toThrow("256 KB");
    await expect(run(project, "a.bin")).rejects.toThrow("is not text");
    await expect(run(project, "./docs")).rejects.toThrow("is not a file");
    await expect(run(project, "../x.md")).rejects.toThrow("outside the project");
    expect(project.exists(STORE)).toBe(false);
  });

  test("a file that can no longer be read loses no rule", async () => {
    const project = fakeProject({ files: { "AGENTS.md": RULES } });
    await run(project, "--yes");
    project.write("AGENTS.md", "x".repeat(300_000));

    expect(await run(project, "--yes")).toMatchObject({ data: [], isFinding: true });
    expect(await stored(project)).toHaveLength(2);

    await (await project.session()).command("anchor", "import --json");
    expect(project.toasts.join()).toContain("AGENTS.md is over the limit");
  });

  test("the rules of a file that git ignores are not shared", async () => {
    const project = fakeProject({ files: { "CLAUDE.md": RULES, ".gitignore": "CLAUDE.md\n" } });
    await run(project, "--yes");

    expect((await stored(project)).map(({ scope }) => scope)).toEqual(["local", "local"]);
    expect(await offers(project)).toEqual([]);
  });
});

describe("when the file changes", () => {
  test("a second import and a moved line change no byte, and a removed rule is offered again", async () => {
    const project = fakeProject({ files: { "AGENTS.md": RULES } });
    await run(project, "--yes");
    const bytes = project.read(STORE);

    project.write("AGENTS.md", `Hello.\n\n${never("make release")}${never("git push")}`);
    await run(project, "--yes");
    expect(project.read(STORE)).toBe(bytes);
    expect((await project.cli("validate")).text).toBe("No findings.");

    await project.cli("anchor", `remove ${(await stored(project))[0].id}`);
    expect(await offers(project)).toHaveLength(1);
  });

  test("an edit and a removal are reported, and hold as before until accepted", async () => {
    const project = fakeProject({ files: { "AGENTS.md": RULES } });
    await run(project, "--yes");
    project.write("AGENTS.md", never("make publish"));

    for (const command of ["validate", "status"]) {
      const { text } = await project.cli(command);
      expect(text).toMatch(/AGENTS\.md:5 .* was edited/);
      expect(text).toMatch(/AGENTS\.md:3 .* was removed/);
    }
    expect(await offers(project)).toEqual(["change AGENTS.md:1", "remove AGENTS.md:3"]);
    expect(await isAllowed(project, "git push")).toBe(false);

    await run(project, "--yes");
    expect(await isAllowed(project, "git push")).toBe(true);
    expect(await isAllowed(project, "make release")).toBe(true);
    expect(await isAllowed(project, "make publish")).toBe(false);
  });

  test("a renamed file's rules follow it", async () => {
    const project = fakeProject({ files: { "CLAUDE.md": RULES } });
    await run(project, "--yes");
    project.git("mv", "CLAUDE.md", "AGENTS.md");

    expect((await run(project, "--yes")).text).toContain("Changed 2 rules.");
    expect((await stored(project)).map(({ source }) => source.file)).toEqual(["AGENTS.md", "AGENTS.md"]);
  });

  test("after any edits, one import leaves exactly the file's rules", async () => {
    const project = fakeProject();
    const lines = fc.array(fc.integer({ min: 1, max: 6 }), { maxLength: 6 });

    const holds = fc.asyncProperty(lines, async (goals) => {
      project.write("AGENTS.md", goals.map((n) => never(`make goal${n}`)).join(""));
      await run(project, "--yes");

      expect(await stored(project)).toHaveLength(new Set(goals).size);
      expect(await offers(project)).toEqual([]);
    });
    await fc.assert(holds, { seed: 1, numRuns: 10 });
  });
});

describe("the prompt", () => {
  test("a rule from a file that the host sends adds nothing, at first or later", async () => {
    const project = fakeProject({
      files: { "AGENTS.md": RULES, "web/AGENTS.md": never("make x"), "CLAUDE.md": RULES },
    });
    const session = await project.session();
    const bare = (await session.say("Hello")).first;

    await session.command("anchor", "import CLAUDE.md --yes");
    await session.command("anchor", "import --yes");
    expect(await stored(project)).toHaveLength(3);

    expect((await session.say("Go on")).first.text).not.toContain("ANCHORS");
    expect((await (await project.session()).say("Hello")).first.text).toBe(bare.text);
  });

  test("a rule from any other file is sent, with its folder", async () => {
    const project = fakeProject({ files: { "AGENTS.md": ADVICE, "web/CLAUDE.md": never("make x") } });
    const session = await project.session();
    await session.say("Hello");
    await run(project, "--yes");

    expect((await session.say("Go on")).first.user).toContain("[in web/] Never run `make x`.");
    expect(prefixBreaks(project.requests)).toEqual([]);
  });

  test("two hundred rules raise no warning, and crowd out no pin", async () => {
    const project = fakeProject({ files: { "CLAUDE.md": times(200, (n) => never(`make a-long-goal-${n}`)).join("") } });
    await run(project, "--yes");
    expect((await project.cli("anchor", "add Prefer tabs --priority low")).text).not.toContain("Warning");

    const { first } = await (await project.session()).say("Hello");
    expect(first.system).toContain("Prefer tabs");
    expect(first.system.length).toBeLessThan(6100);
    expect(project.toasts).toEqual([]);
    expect((await project.cli("validate")).text).toBe("No findings.");
  });
});

describe("the user's model", () => {
  const files = { "AGENTS.md": `${never("git push")}- Shipping is for people.\n` };
  const rule = { denyCommands: ["make ship*"], stops: ["make ship"], allows: ["make test"] };
  const answer = (...rules) => returns({ metadata: { rules } });

  test("its proposal waits for the user, and lasts as long as its line", async () => {
    const project = fakeProject({ files });
    const session = await project.session();
    const turn = await session.command("anchor", "import", { children: { explore: [answer({ line: 2, rule })] } });

    expect(turn.child("explore").first.user).toContain("AGENTS.md:2: Shipping is for people.");
    expect(turn.child("explore").first.user).not.toContain("Never run");
    expect(session.notices.at(-1)).toContain("2. [from your model] AGENTS.md:2");
    expect(await stored(project)).toEqual([]);

    const requests = project.requests.length;
    await session.command("anchor", "import --accept 2");
    await session.command("anchor", "import");
    expect(project.requests).toHaveLength(requests);
    expect(await isAllowed(project, "make ship")).toBe(false);

    project.write("AGENTS.md", ADVICE);
    expect(await offers(project)).toEqual(["remove AGENTS.md:2"]);
  });

  test.each([
    ["fails its example", { line: 2, rule: { ...rule, allows: ["make shipment"] } }],
    ["has one kind of example", { line: 2, rule: { ...rule, allows: [] } }],
    ["names no real line", { line: 9, rule }],
    ["names another file", { file: "README.md", line: 2, rule }],
    ["has an unknown key", { line: 2, rule: { ...rule, onlyOnFridays: true } }],
    ["is no object", "make ship"],
  ])("a proposal that %s is sent back, then dropped", async (_, faulty) => {
    const project = fakeProject({ files });
    const session = await project.session();
    const turn = await session.command("anchor", "import", {
      children: { explore: answer(faulty, { line: 2, rule }) },
    });

    expect(turn.child("explore").last.user).toContain("Entry 1: ");
    expect(session.notices.at(-1)).toContain("Dropped 1 proposal");
    expect(await offers(project)).toEqual(["add AGENTS.md:1", "add AGENTS.md:2"]);
  });

  test("when it gives no answer, the other proposals are still shown", async () => {
    const session = await fakeProject({ files }).session();
    await session.command("anchor", "import", { children: { explore: () => "I would rather not." } });

    expect(session.notices.at(-1)).toMatch(/^1\. AGENTS\.md:1[\s\S]*no usable answer/);
  });
});
