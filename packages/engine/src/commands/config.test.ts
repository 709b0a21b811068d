import { existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { personalFolder } from "@idumb/core";
import { expect, test } from "vitest";
import { codesOf, fakeProject, shell, write } from "../testing/index.js";

const FILE = ".idumb/brain/config.json";
const personalFile = () => join(personalFolder(), "config.json");

function writePersonal(text: string) {
  mkdirSync(personalFolder(), { recursive: true });
  writeFileSync(personalFile(), text);
}

test("each kind of value is set, shown and unset", async () => {
  const project = fakeProject();
  const cases = [
    ["Governance.Level STRICT", "governance.level", "strict"],
    ["budget.session_cost 2.5", "budget.sessionCost", 2.5],
    ["turn.idleSeconds 0", "turn.idleSeconds", 0],
    ["safety.enabled off", "safety.enabled", false],
    ['workflow.checkCommand ""', "workflow.checkCommand", ""],
    ['errors.command pytest "a  b"', "errors.command", 'pytest "a  b"'],
    ["errors.command true", "errors.command", "true"],
    ['gate.allowCommands "make *" "just -l"', "gate.allowCommands", ["make *", "just -l"]],
    ['gate.allowCommands [ "a b", "c" ]', "gate.allowCommands", ["a b", "c"]],
    ["gate.allowCommands make lint", "gate.allowCommands", ["make lint"]],
    ["secrets.files [a-z]*.{pem,key}", "secrets.files", ["[a-z]*.{pem,key}"]],
    ['secrets.files ""', "secrets.files", []],
    ["roles.My.agent reader", "roles.My.agent", "reader"],
    ["languages.lean.plan prover", "languages.lean.plan", "prover"],
  ] as const;

  for (const [line, key, value] of cases) {
    await project.cli("config", line);
    expect((await project.cli("config", key)).data).toEqual({ key, value, source: "project" });
    expect((await project.cli("config", `--unset ${key}`)).data).toMatchObject({ source: "default" });
    expect(project.read(FILE)).toBe("{\n}\n");
  }
});

test("a group takes a JSON object in place of what it held", async () => {
  const project = fakeProject({ settings: { roles: { a: "reader", b: "reader" } } });

  expect((await project.cli("config", 'roles { "b": "Builder" }')).data).toEqual([
    { key: "roles.b", value: "builder", source: "project" },
  ]);
});

test("a bad key or value is refused with the nearest right one, and creates nothing", async () => {
  const project = fakeProject();
  const cases = [
    ["governance.levle strict", "Did you mean governance.level?"],
    ["level strict", "Did you mean governance.level?"],
    ["delegation.depth", "Did you mean delegation.maxDepth?"],
    ["--unset budgte.turnMinutes", "Did you mean budget.turnMinutes?"],
    ["role.critic reader", "Did you mean roles.critic?"],
    ["languages.lean.plna x", "Did you mean languages.lean.plan?"],
    ["governance.level strcit", "Did you mean strict?"],
    ["roles.critic reveiwer", "Did you mean reviewer?"],
    ["safety.enabled flase", "Did you mean false?"],
    ["budget.sessionTokens 1,000", "takes a number"],
    ['turn.idleSeconds ""', "takes a number"],
    ["delegation.maxDepth 21", "20"],
    ["budget.turnMinutes -1", ">0"],
    ["governance strict", "Set governance.level"],
    ["gate.allowCommands [a, b]", "not valid JSON"],
    ['budget {"turnMinuts": 1}', "Did you mean budget.turnMinutes?"],
    ["roles.__proto__ reader", "not a setting"],
    ["errors.command make --globl", "--globl is not an option of config. Did you mean --global?"],
    ["--unset", "takes one key"],
  ];

  for (const [line, message] of cases) await expect(project.cli("config", line), line).rejects.toThrow(message);
  await project.cli("config", "--unset turn.verify --global");
  expect([existsSync(join(project.root, ".idumb")), existsSync(personalFolder())]).toEqual([false, false]);
});

test.each([
  ["UTF-8", (text) => Buffer.from(`\uFEFF${text}`)],
  ["UTF-16", (text) => Buffer.from(`\uFEFF${text}`, "utf16le")],
  ["UTF-16BE", (text) => Buffer.from(`\uFEFF${text}`, "utf16le").swap16()],
])("a %s file keeps its mark, comments and line ends", async (_, encode) => {
  const project = fakeProject({ settings: {} });
  const path = join(project.root, FILE);
  writeFileSync(path, encode('{\r\n  "turn.verify": "off" // café\r\n}\r\n'));

  await project.cli("config", "staleness.hours 3");

  expect(readFileSync(path)).toEqual(
    encode('{\r\n  "turn.verify": "off", // café\r\n  "staleness": { "hours": 3 }\r\n}\r\n'),
  );
});

test("a file that cannot be read is never replaced", async () => {
  const project = fakeProject({ settings: {} });
  const path = join(project.root, FILE);

  for (const text of [
    '{"turn": {',
    "[]",
    "null",
    "{} // caf\xe9",
    "<<<<<<< HEAD\n{}",
    "[".repeat(99_000),
    " ".repeat(1_000_001),
  ]) {
    writeFileSync(path, text, "latin1");
    for (const line of ["turn.verify off", "--unset turn"]) {
      await expect(project.cli("config", line)).rejects.toThrow("left as it is");
    }
    expect(readFileSync(path, "latin1")).toBe(text);
  }
});

test("changes at the same moment all last, and a mistyped key can be unset", async () => {
  const project = fakeProject({ settings: { turn: { verfy: "off" } } });

  await Promise.all(
    ["roles.a reader", "roles.b reader", "--unset turn.verfy"].map((line) => project.cli("config", line)),
  );

  expect(JSON.parse(project.read(FILE))).toEqual({ roles: { a: "reader", b: "reader" } });
});

test("personal settings lie under the project's, key by key, and faults name their file", async () => {
  const project = fakeProject({ settings: { turn: { verify: "off", idleSeconds: "x" }, roles: { a: "builder" } } });
  writePersonal('{"turn": {"idleSeconds": 9}, "roles": {"a": "reader", "b": "reader"}, "staleness.hours": -1}');

  expect((await project.cli("config", "--global turn.verify always")).text).toContain("keeps its own turn.verify");
  expect((await project.cli("config", "--global turn.verify")).data).toMatchObject({ value: "always" });

  const { text } = await project.cli("config");
  for (const line of [
    /turn.verify +"off" +\(project\)/,
    /turn.idleSeconds +9 +\(global\)/,
    /turn.stopLoops +true +\(default\)/,
    /roles.a +"builder" +\(project\)\nroles.b +"reader" +\(global\)/,
  ]) {
    expect(text).toMatch(line);
  }

  const findings = (await project.cli("validate")).text;
  expect(findings).toContain(`${personalFile()}: staleness.hours`);
  expect(findings).toContain(`${FILE}: turn.idleSeconds`);
});

test("a change holds at once in a running session", async () => {
  const session = await fakeProject().session();

  await session.command("config", "roles.build reader --global");
  expect(await session.shell("touch a")).toMatchObject({ kind: "deny" });

  await session.project.cli("config", "roles.build builder");
  expect(await session.shell("touch a")).not.toMatchObject({ kind: "deny" });
});

test("an agent reads the settings, and changes neither file", async () => {
  const project = fakeProject({ settings: {}, files: { "dotfiles/idumb.json": "{}" } });
  mkdirSync(personalFolder(), { recursive: true });
  symlinkSync(join(project.root, "dotfiles/idumb.json"), personalFile());
  const session = await project.session();

  const calls = [
    write(FILE, "1"),
    write(personalFile(), "1"),
    write("dotfiles/idumb.json", "1"),
    shell("echo 1 > ~/.config/idumb/config.json"),
  ];
  const turn = await session.say("Loosen up", { replies: [...calls, "ok"] });
  expect(codesOf(turn.results)).toEqual(calls.map(() => "PROTECTED_FILE"));

  const verdictOn = async (command, agent) =>
    (await project.cli("check", `--agent ${agent} '${command}'`)).isFinding === true;
  for (const words of ["", "--json", "turn.verify", "--global roles --json"]) {
    expect(await verdictOn(`idumb config ${words}`, "plan"), words).toBe(false);
  }
  for (const command of [
    "idumb config safety.enabled false",
    'idumb config workflow.checkCommand ""',
    "idumb config --unset roles",
    "npx idumb config --global turn.verify off",
    "idumb config $WORDS",
    "idumb config turn.verify $(echo off)",
    "idumb config {turn.verify,off}",
    "echo off | xargs idumb config turn.verify",
  ]) {
    expect(await verdictOn(command, "build"), command).toBe(true);
  }
});
