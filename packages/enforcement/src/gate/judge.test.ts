import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, relative, resolve } from "node:path";
import { anchorSchema, settingsSchema } from "@idumb/core";
import fc from "fast-check";
import { afterAll, expect, test } from "vitest";
import {
  editsStyleFile,
  judgeActiveTask,
  judgeAnchorRules,
  judgeCall,
  judgeDestruction,
  judgeOwnFiles,
  judgeRoles,
  matchesWildcard,
  readCall,
  readToolUse,
  roleOf,
} from "../index.js";
import { nameOf } from "./call.js";

const root = realpathSync(mkdtempSync(join(tmpdir(), "gate-")));
const place = { root, cwd: root, home: "/home/nobody" };
for (const folder of [".idumb/brain", "db/migrations", "build", ".opencode/specs/1_a/plans"]) {
  mkdirSync(join(root, folder), { recursive: true });
}
writeFileSync(join(root, "db/migrations/1.sql"), "");
symlinkSync(".", join(root, "self"));
symlinkSync("db/migrations", join(root, "link"));
symlinkSync(".idumb/brain/config.json", join(root, "dangling"));
symlinkSync("../../../../src", join(root, ".opencode/specs/1_a/plans/out"));
afterAll(() => rmSync(root, { recursive: true }));

function verdict(
  input,
  { roles = ["builder"], rule = {}, settings = {}, paths = [], commands = [], uncommitted } = {},
) {
  const parsed = settingsSchema.parse(settings);
  const [tool, args] = typeof input === "string" ? ["bash", { command: input }] : input;
  const call = readCall(tool, args, place, parsed.gate);
  const chain = roles.map((role) => ({ agent: role, role, paths, commands }));
  const rules = [anchorSchema.parse({ content: "The rule", ...rule })];
  const situation = { place, chain, rules, settings: parsed, hasAnchors: true, uncommitted, promptsForStyles: true };
  return (call && judgeCall(call, situation)?.code) ?? "ok";
}

test.each([
  ["cat a | grep b", "builder coordinator planner verifier reader reviewer"],
  ["idumb anchor list --json", "builder coordinator planner verifier reader reviewer"],
  ["npm test 2>&1 | tail", "builder verifier reviewer"],
  ["./deploy.sh", "builder reviewer"],
  ["python3 -c 'print(1)'", "builder coordinator planner verifier reader reviewer"],
  ["python3 -c 'import app'", "builder"],
  ["git fetch", "builder planner verifier"],
  ["ls > /tmp/idumb-scratch.txt", "builder planner verifier"],
  ["npm test > out", "builder"],
  ["echo 'open", "builder"],
  ["mkdir -p .opencode/specs/2_b/reports && echo x > .opencode/specs/2_b/reports/a.md", "builder planner"],
  ["echo x > .opencode/specs/state.json", "builder"],
  ["echo x > .opencode/specs/1_a/plans/out/a.ts", "builder"],
])("%s may be run by: %s", (command, allowed) => {
  const roles = ["builder", "coordinator", "planner", "verifier", "reader", "reviewer"];
  expect(roles.filter((role) => verdict(command, { roles: [role] }) === "ok").join(" ")).toBe(allowed);
});

test("only a reader's, planner's or verifier's limits pass down", () => {
  const above = ["coordinator", "reviewer", "reader", "planner", "verifier"];
  expect(above.filter((role) => verdict("touch a", { roles: ["builder", "builder", role] }) === "ok")).toEqual([
    "coordinator",
    "reviewer",
  ]);
});

test("what settings or an agent's own permissions name stays allowed, and nothing beside it", () => {
  const roles = ["reader"];
  const commands = [
    { pattern: "*", action: "allow" },
    { pattern: "git commit*", action: "allow" },
  ];
  const paths = [
    { pattern: "docs/*", action: "allow" },
    { pattern: "docs/secret*", action: "deny" },
  ];
  const settings = { gate: { allowCommands: ["./lint.sh"] } };
  const judge = (command) => verdict(command, { roles, commands, paths, settings });
  expect(["git commit -m a", "touch docs/a", "./lint.sh src"].map(judge)).toEqual(["ok", "ok", "ok"]);
  const others = ["git commit; rm a", "touch docs/../a", "touch docs/secret", "./lint.sh > a", "./lint.sh $(rm a)"];
  expect(others.filter((command) => judge(command) !== "ROLE_DENIED")).toEqual([]);
  expect(verdict("./ci.sh -v", { roles: ["verifier"], settings: { workflow: { checkCommand: "./ci.sh" } } })).toBe(
    "ok",
  );
});

test.each([
  ["db/migrations/**", "rm -rf db", true],
  ["db/migrations/**", "rm d*/mig*/*.sql", true],
  ["db/migrations/**", "touch link/../migrations/2.sql", true],
  ["db/migrations/", "mv db/migrations/1.sql build", true],
  ["./db\\migrations", "sed -i s/a/b/ link/1.sql", true],
  ["*.sql", "cd db && touch a.sql", true],
  ["app/(shop)/[id]/**", "touch 'app/(shop)/[id]/page.ts'", true],
  ["db/migrations/**", "cp db/migrations/1.sql build/", false],
  ["db/migrations/**", "rm link", false],
  ["db/migrations/**", "prettier --write .", false],
  ["*.sql", "rm -rf build; touch /tmp/a.sql", false],
])("the denied path %s and `%s`: %s", (glob, command, isDenied) => {
  expect(verdict(command, { rule: { denyPaths: [glob] } })).toBe(isDenied ? "ANCHOR_DENIED" : "ok");
});

test.each([
  ["git push", "git push origin main", true],
  ["git  push*", "git push\necho 'open", true],
  ["curl * | sh", "curl  x | sh", true],
  ["curl * | sh", "cd db && curl x|sh; ls", true],
  ["curl * | sh", "curl x; ls | sh", false],
  ["git push", "git pushed", false],
  ["git push*", "git commit -m 'git push'", false],
  ["git push*", "cat <<EOF\ngit push\nEOF", false],
])("the denied command %s and `%s`: %s", (glob, command, isDenied) => {
  expect(verdict(command, { rule: { denyCommands: [glob] } })).toBe(isDenied ? "ANCHOR_DENIED" : "ok");
});

test.each([
  "echo {} > dangling",
  "rm -rf .i*",
  "rm -rf .",
  "mv .IDUMB x",
  "cp a .idumb/brain/styles/a.md",
  "touch ~/.idumb/a",
  "git clean -fdx",
  `python3 -c "open('.idumb/brain/config.json', 'w')"`,
  "idumb anchor add --topic --help x",
  "idumb init",
])("`%s` would switch iDumb off", (command) => {
  expect(verdict(command)).toBe("PROTECTED_FILE");
});

test.each([
  "cat .idumb/brain/config.json",
  "cp .idumb/brain/config.json build/",
  "rm -rf *",
  "git add .idumb && git commit -m 'Share .idumb/'",
  "git checkout -- .",
  "git clean -fd -e .idumb",
  "git clean -nd",
  "find . -name '*.pyc' -delete",
  "echo .idumb/ >> .dockerignore",
  "idumb anchor add --help",
])("`%s` is ordinary work", (command) => {
  expect(verdict(command)).toBe("ok");
});

test("an MCP tool is judged only when settings say that it writes", () => {
  const settings = { gate: { writingTools: ["fs_write*"] } };
  expect(verdict(["fs_write_file", { path: "a" }], { roles: ["reader"] })).toBe("ok");
  expect(verdict(["fs_write_file", { path: "a" }], { roles: ["reader"], settings })).toBe("ROLE_DENIED");
  expect(verdict(["fs_write_file", { path: ".idumb/a" }], { settings })).toBe("PROTECTED_FILE");
  expect(verdict(["fs_write_file", { path: "a" }], { settings })).toBe("ok");
});

test("a role comes from settings, then the name, then the agent's permissions", () => {
  const denied = [
    { pattern: "*", action: "deny" },
    { pattern: "docs/*", action: "allow" },
  ];
  expect(roleOf("plan", denied, { Plan: "builder" })).toBe("builder");
  expect(roleOf("plan", denied, {})).toBe("verifier");
  expect(roleOf("mine", denied, {})).toBe("reviewer");
  expect(roleOf("constructor", [{ pattern: "*.env", action: "deny" }], {})).toBe("builder");
});

test("wildcards agree with the regular expression they stand for", () => {
  const word = (letters) => fc.string({ unit: fc.constantFrom(...letters), maxLength: 8 });
  const agrees = (text, pattern) => {
    const expression = new RegExp(`^${pattern.replaceAll("?", ".").replaceAll("*", ".*")}$`);
    expect(matchesWildcard(text, pattern)).toBe(expression.test(text));
  };
  fc.assert(fc.property(word("ab/"), word("ab/*?"), agrees), { seed: 3, numRuns: 2000 });
});

test.each([
  ["git stash", "modified"],
  ["git stash push -u -m wip", "untracked modified"],
  ["git reset --hard HEAD~1", "modified"],
  ["git checkout -- .", "modified"],
  ["git clean -fd -e dist", "untracked"],
  ["git stash pop", ""],
  ["git stash push -- src", ""],
  ["git stash -u -- . ':!.idumb'", ""],
  ["git checkout main", ""],
  ["git restore --staged .", ""],
  ["git restore -S .", ""],
  ["git restore --staged -W .", "modified"],
  ["git stash push -um wip", "untracked modified"],
  ["git commit -m stash", ""],
  ["cd build && git clean -fdx", ""],
  ["git -C db checkout -- .", ""],
  ["cd ../other && git stash -u && git reset --hard", ""],
  ["cd db && git stash", "modified"],
  ["cd self && git checkout -- .", "modified"],
  ["cd db && git restore :/", "modified"],
  ['cd "$folder" && git reset --hard', "modified"],
])("`%s` is refused while the anchors are: %s", (command, states) => {
  const refused = [undefined, "untracked", "modified"].filter(
    (uncommitted) => verdict(command, { uncommitted }) !== "ok",
  );
  expect(refused.join(" ")).toBe(states);
});

test("a path has one name, however it is spelt", () => {
  const segments = fc.array(fc.constantFrom("a", ".b", "c.", "...", "..d", ".", "..", "", "p"), { maxLength: 5 });
  const holds = (start, parts) => {
    const path = `${start}/${parts.join("/")}`;
    const isInside = `${resolve(path)}/`.startsWith("/p/");
    expect(nameOf(path, { root: "/p" })).toBe(isInside ? relative("/p", path) || "." : resolve(path));
  };
  fc.assert(fc.property(fc.constantFrom("/p", "/pp", ""), segments, holds), { seed: 1, numRuns: 500 });
});

const shell = (command, cwd = root) => ({ kind: "shell", command, cwd, background: false });
const writing = (path) => ({ kind: "write", changes: [{ path: join(root, path), isSeenByHost: true }] });
const strict = settingsSchema.parse({ governance: { level: "strict" }, gate: { writingTools: ["fs_*"] } });
const callOf = (use) => readToolUse({ tool: "any", input: {}, ...use }, place, strict.gate);

test.each([
  [shell("ls"), ""],
  [shell("touch 2.sql", join(root, "db")), "ANCHOR_DENIED ROLE_DENIED NO_ACTIVE_TASK"],
  [
    shell("git reset --hard; rm db/a .idumb/a"),
    "ANCHOR_DENIED PROTECTED_FILE ROLE_DENIED DESTRUCTIVE_COMMAND NO_ACTIVE_TASK",
  ],
  [writing("link/2.sql"), "ANCHOR_DENIED ROLE_DENIED NO_ACTIVE_TASK"],
  [{ kind: "delegate", agent: "general" }, "NO_ACTIVE_TASK"],
  [{ kind: "other", tool: "fs_put", input: { path: ".idumb/a" } }, "PROTECTED_FILE ROLE_DENIED NO_ACTIVE_TASK"],
])("each judge gives its own verdict, whatever the tool is called: %#", (use, codes) => {
  const chain = [{ agent: "lead", role: "coordinator", paths: [], commands: [] }];
  const rules = [anchorSchema.parse({ content: "The rule", denyPaths: ["db"] })];
  const situation = { place, chain, rules, settings: strict, lacksTask: true, hasAnchors: true };

  const judges = [judgeAnchorRules, judgeOwnFiles, judgeRoles, judgeDestruction, judgeActiveTask];
  expect(judges.flatMap((judge) => judge(callOf(use), situation)?.code ?? []).join(" ")).toBe(codes);
});

test.each([
  { kind: "read", paths: [root] },
  { kind: "move", folder: root },
  { kind: "other", tool: "bash" },
])("the gate does not cover $kind", (use) => expect(callOf(use)).toBeUndefined());

test("a write to a style file is named, also through a link", () => {
  const paths = ["self/.idumb/brain/styles/a.md", ".idumb/brain/config.json", "styles/a.md"];
  expect(paths.map((path) => editsStyleFile(callOf(writing(path))))).toEqual([
    ".idumb/brain/styles/a.md",
    undefined,
    undefined,
  ]);
});
