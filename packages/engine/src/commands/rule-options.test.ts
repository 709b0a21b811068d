import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { personalFolder, Workspace } from "@idumb/core";
import { mergeSharedFile } from "@idumb/workflow";
import { expect, test } from "vitest";
import { fakeProject } from "../testing/index.js";

const FILE = ".idumb/brain/anchors.json";
const PAGE = readFileSync(new URL("../../../../docs/rules.md", import.meta.url), "utf8");
const RECIPES = [...PAGE.matchAll(/^### (.+)\s+```sh\r?\n([^`]+)```/gm)].map(([, title, code]) => [title, code]);

const verdictOn = async (project, line) => (await project.cli("check", line)).data.verdict;
const stored = (project) => JSON.parse(project.read(FILE)).anchors;
const findings = async (project) => (await project.cli("validate")).data.findings.map(({ message }) => message);

test("every recipe of the manual is run", () => expect(RECIPES.length).toBe(PAGE.match(/^### /gm).length));

test.each(RECIPES)("recipe: %s", async (_, code) => {
  const project = fakeProject();

  for (const line of code.trim().split(/\r?\n/)) {
    const [, group, words, verdict] = /^idumb (\w+) (.+?)(?: +# (\w+))?$/.exec(line);
    const { text, data } = await project.cli(group, words);

    if (group === "check") expect(data.verdict, line).toBe(verdict);
    else expect(text).toMatch(/^Enforced: .*\nUndo/m);
  }
  expect(await findings(project)).toEqual([]);
});

test("a rule that makes no sense, or fails its example, is refused and not stored", async () => {
  const project = fakeProject();
  const cases = {
    "--in src": "does nothing without it",
    '--require "npm test"': "--require needs --before",
    "--on-branch main": "needs a rule to apply to",
    "--deny-command a --ask-command a": "Keep one",
    '--deny-content "("': "not a valid regular expression",
    '--deny-content "(a+)+$"': "too slow",
    '--deny-content "TODO|"': "any text at all",
    "--commit-message a --commit-message b": "only once",
    '--deny-path a --except " "': "--except is empty",
    "--global --local": "not both",
    "--deny-path a --type session_flow": "enforces nothing",
    '--deny-command "git push" --stops "git pull"': 'should stop "git pull"',
    '--deny-path "*.sql" --allows "rm a.sql"': 'should allow "rm a.sql"',
    '--require a --before b --allows "a; b"': 'should allow "a; b"',
    "--ask-command git push": "not read as an option",
    '--exept "git push -n" --deny-command "git push"': "Did you mean --except?",
    "--require npm test --before git commit": "not read as an option",
  };

  for (const [options, cause] of Object.entries(cases)) {
    await expect(project.cli("anchor", `A rule ${options}`), options).rejects.toThrow(cause);
  }
  expect(project.exists(FILE)).toBe(false);
});

test.each(["Never run npm install --global", "Start node with --require in tests"])("%s is text", async (text) => {
  expect((await fakeProject().cli("anchor", text)).data).toMatchObject({ content: text, scope: "project" });
});

test("only a pattern with no condition is where the first release enforces it", async () => {
  const project = fakeProject();
  await project.cli("anchor", "Plain --deny-command a --deny-path b");
  await project.cli("anchor", "More --deny-command c --instead d");
  await project.cli("anchor", "Narrow --deny-command e --deny-path f --on-branch main");

  const shapes = stored(project).map(({ content, denyCommands, denyPaths, rules }) => [
    content,
    { denyCommands, denyPaths, rules },
  ]);
  expect(Object.fromEntries(shapes)).toEqual({
    Plain: { denyCommands: ["a"], denyPaths: ["b"] },
    More: { denyCommands: ["c"], rules: [{ denyCommands: ["c"], instead: "d" }] },
    Narrow: { rules: [{ denyCommands: ["e"], denyPaths: ["f"], onBranch: ["main"] }] },
  });
  expect((await project.cli("check", "c")).data.next).toContain("`d`");
  expect((await project.cli("anchor", "list")).text).toContain("Paths denied: f\n    Only on branch: main");
  expect((await project.cli("status")).text).toContain("3 (3 enforced)");
});

test("a bad rule is named with its line, widens nothing, costs no other, and outlasts a write", async () => {
  const text = `{ "version": 1, "anchors": [{ "content": "A", "rules": [
    { "denyCommands": ["one"], "except": 5 },
    { "denyCommands": ["two"], "onBranch": [] },
    { "denyCommands": ["three"], "exept": "x" },
    { "denyCommands": "four" }
  ] }] }`;
  const project = fakeProject({ files: { [FILE]: text } });

  const verdicts = await Promise.all(["one", "two", "three", "four"].map((line) => verdictOn(project, line)));
  expect(verdicts).toEqual(["allow", "allow", "allow", "deny"]);
  expect((await findings(project)).join()).toMatch(/line 2: except cannot be 5.*line 3: onBranch.*"exept"/);
  expect(project.read(FILE)).toBe(text);

  await project.cli("anchor", "A --ask-command five");
  expect(stored(project)[0].rules).toEqual(expect.arrayContaining(JSON.parse(text).anchors[0].rules.slice(0, 3)));
});

test("validate finds rules that do not do what they say, and leaves sound ones", async () => {
  const faulty = [
    { denyCommands: "git push --force", except: "git push*" },
    { denyPaths: "!src" },
    { denyContent: "(" },
    { denyPaths: "a", onBranch: "refs/heads/main" },
    { denyPaths: "a", stops: "b" },
    {},
  ];
  const sound = [
    { denyPaths: "db/**", except: "db/*.md" },
    { denyCommands: "git push*", except: "git push -n" },
  ];
  const anchors = [...faulty, ...sound].map((rule, n) => ({ content: `R${n}`, rules: [rule] }));
  const project = fakeProject({ files: { [FILE]: JSON.stringify({ version: 1, anchors }) } });

  const named = (await findings(project)).map((message) => /\((R\d)\)/.exec(message)[1]);
  expect(named.sort()).toEqual(faulty.map((_, n) => `R${n}`));
});

test("a merge keeps the rules that each branch added to one anchor", () => {
  const file = (...names) =>
    JSON.stringify({ anchors: [{ id: "a", content: "A", rules: names.map((name) => ({ askPaths: [name] })) }] });

  const merged = mergeSharedFile(FILE, { base: file("a"), ours: file("a", "b"), theirs: file("a", "c") });
  expect(
    JSON.parse(merged)
      .anchors[0].rules.flatMap(({ askPaths }) => askPaths)
      .sort(),
  ).toEqual(["a", "b", "c"]);
});

test("a global rule is seen from any project, yields to the project's, and only the user lifts it", async () => {
  const project = fakeProject();
  const dotfiles = join(process.env.HOME, "dotfiles");
  mkdirSync(dotfiles);
  mkdirSync(process.env.XDG_CONFIG_HOME, { recursive: true });
  symlinkSync(dotfiles, personalFolder(), "junction");

  const { data } = await project.cli("anchor", "No deploys --deny-command deploy --topic ship --global");
  expect(data).toMatchObject({ scope: "global", isEnforced: true });
  expect(project.exists(FILE)).toBe(false);
  expect((await new Workspace(project.path("other")).globalAnchors.read()).anchors).toHaveLength(1);

  const session = await project.session();
  await session.call("idumb_anchor", { action: "remove", id: data.id });
  await session.call("idumb_anchor", { action: "add", text: "Deploy freely", topic: "ship" });
  for (const line of ["echo > ~/.config/idumb/anchors.json", "rm ~/dotfiles/anchors.json", "mv ~/.config ~/old"]) {
    expect((await project.cli("check", `"${line}"`)).data.code, line).toBe("PROTECTED_FILE");
  }
  expect(await verdictOn(project, '"touch ~/.config/other"')).toBe("allow");
  expect(await session.shell("deploy")).toMatchObject({ kind: "deny" });

  const own = await project.cli("anchor", "Deploys are fine here --topic ship");
  expect(await verdictOn(project, "deploy")).toBe("allow");
  await project.cli("anchor", `remove ${own.data.id}`);
  expect(await verdictOn(project, "deploy")).toBe("deny");
  await project.cli("anchor", `remove ${data.id}`);
  expect(await verdictOn(project, "deploy")).toBe("allow");
});

test("a global file that cannot be read is named, and stops no project's rule", async () => {
  const project = fakeProject();
  mkdirSync(personalFolder(), { recursive: true });
  writeFileSync(join(personalFolder(), "anchors.json"), '{ "version": 9 }');

  await project.cli("anchor", "No deploys --deny-command deploy");
  expect(await verdictOn(project, "deploy")).toBe("deny");
  expect((await findings(project)).join()).toContain(personalFolder());
});

test.each([
  ["--deny-content '/console\\.log/'", true],
  ["--commit-message '/^fix: /i'", true],
  ["--deny-content '/api/users'", false],
])("the slashes in %s are warned of: %s", async (option, isWarned) => {
  const { text } = await fakeProject().cli("anchor", `add Rule ${option}`);

  expect(text.includes("slashes around a pattern")).toBe(isWarned);
});
