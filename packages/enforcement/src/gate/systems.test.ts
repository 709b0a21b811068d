import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { anchorSchema, settingsSchema } from "@idumb/core";
import fc from "fast-check";
import { afterAll, describe, expect, test } from "vitest";
import { analyzeShell, judgeCall, readToolUse } from "../index.js";

const root = realpathSync.native(mkdtempSync(join(tmpdir(), "systems-")));
for (const folder of [".idumb", "db/migrations", "src/cache"]) mkdirSync(join(root, folder), { recursive: true });
writeFileSync(join(root, "db/migrations/1.sql"), "");
afterAll(() => rmSync(root, { recursive: true }));

const HERE = { root, cwd: root, home: join(root, "../nobody") };
const WINDOWS = { root: "Q:\\Work\\App", cwd: "Q:\\Work\\App", home: "Q:\\Users\\Ann" };
const SHARE = { ...WINDOWS, root: "\\\\localhost\\none\\App", cwd: "\\\\localhost\\none\\App" };
const RULE = {
  content: "No",
  denyCommands: ["git push", "npm publish", "Stop-Process"],
  denyPaths: ["db/migrations/**", "~/notes"],
};

function judged(use, { place = WINDOWS, role = "builder", settings = {}, paths = [] } = {}) {
  const parsed = settingsSchema.parse(settings);
  const call = readToolUse({ tool: "tool", input: {}, ...use }, place, parsed.gate);
  const chain = [{ agent: role, role, paths, commands: [] }];
  const rules = [anchorSchema.parse(RULE)];

  return judgeCall(call, { place, chain, rules, settings: parsed, hasAnchors: true })?.code ?? "ok";
}

const writing = (path, options) => judged({ kind: "write", changes: [{ path }] }, options);
const running = (shell, command, options) => judged({ kind: "shell", shell, command, cwd: "." }, options);

describe("paths", () => {
  test.each([
    ["Q:\\Work\\App\\db\\migrations\\2.sql", "ANCHOR_DENIED"],
    ["q:/work/app/DB/Migrations/2.sql", "ANCHOR_DENIED"],
    ["src\\..\\db\\migrations.\\2.sql", "ANCHOR_DENIED"],
    ["\\Work\\App\\db\\migrations\\2.sql", "ANCHOR_DENIED"],
    ["/q/Work/App/db/migrations/2.sql", "ANCHOR_DENIED"],
    ["Q:\\users\\ann\\notes\\a.md", "ANCHOR_DENIED"],
    ["\\\\?\\Q:\\Work\\App\\.IDUMB\\a", "PROTECTED_FILE"],
    [".idumb::$INDEX_ALLOCATION\\a", "PROTECTED_FILE"],
    ["Q:\\Users\\Ann\\.idumb\\a", "PROTECTED_FILE"],
    ["R:\\Work\\App\\db\\migrations\\2.sql", "ok"],
    ["Q:\\Work\\App2\\.idumb\\a", "ok"],
    ["db\\migrations.md", "ok"],
  ])("on Windows, writing %s is %s", (path, code) => expect(writing(path)).toBe(code));

  // Windows would look for the share.
  test.skipIf(process.platform === "win32")("a project can lie on a share", () => {
    expect(writing("\\\\?\\UNC\\localhost\\none\\app\\.idumb\\a", { place: SHARE })).toBe("PROTECTED_FILE");
    expect(running("posix", "cd db && rm migrations/a", { place: SHARE })).toBe("ANCHOR_DENIED");
    expect(running("posix", "rm src/a", { place: SHARE })).toBe("ok");
  });

  test("a planner's folders, and paths that permissions name, are found on Windows", () => {
    const paths = [{ pattern: "q:\\Users\\Ann\\plans\\*.md", action: "allow" }];

    expect(writing("q:\\work\\app\\.opencode\\specs\\1_a\\plans\\a.md", { role: "planner" })).toBe("ok");
    expect(writing("Q:/Users/Ann/plans/a.md", { role: "reader", paths })).toBe("ok");
    expect(writing("Q:/Users/Ann/a.md", { role: "reader", paths })).toBe("ROLE_DENIED");
  });

  test.skipIf(process.platform !== "linux").each(["touch DB/Migrations/a", "GIT push", "rm D*/m*/*.SQL"])(
    "%s counts only on a disk that ignores case",
    (command) => {
      expect(running("posix", command, { place: { ...HERE, ignoresCase: true } })).toBe("ANCHOR_DENIED");
      expect(running("posix", command, { place: HERE })).toBe("ok");
    },
  );
});

describe.each([
  {
    shell: "posix",
    place: WINDOWS,
    denied: [
      "git.exe push",
      "NPM.CMD publish",
      "'C:\\Program Files\\Git\\cmd\\git.exe' push",
      "rm /q/work/app/db/migrations/a",
      "cd 'Q:\\Work\\App\\db' && touch migrations/a",
      "cd $X; touch Q:/Work/App/db/migrations/a",
      "cmd //c 'del db\\migrations\\a'",
      "powershell.exe -NoProfile -Command 'git push'",
    ],
    guarded: ["rm -rf /q/Work", "rm -rf Q:/", "rm -r '.idumb\\brain'", "idumb.cmd anchor remove a"],
    reads: ["git.exe status", "cat 'src\\a.ts' 2>/dev/null"],
    others: ["npm.cmd test", "rm -rf /r/Work", "'tools\\ls.exe'"],
  },
  {
    shell: "zsh",
    place: HERE,
    denied: [
      ...[">!", ">>!", ">>|", "&>!", ">&|", ">>&", "2>!"].map((operator) => `echo a ${operator} db/migrations/a`),
      ...["noglob ", "nocorrect ", "=", "repeat 2 ", "true; - "].map((start) => `${start}git push`),
      "rm **/*.sql",
      "rm ***/*.sql(.Nm-1)",
      "rm db/(migrations|seeds)/<1-9>.sql",
      "rm db/migrations/a &|",
      "cat =(git push)",
      "true | cd db; rm migrations/a",
      "cat <<E >! db/migrations/a\nit's\nE",
      "cat <<E\nit's\nE\necho >! db/migrations/a",
    ],
    guarded: ["rm -rf *dumb(D)", "echo >!.idumb/a"],
    reads: ["ls **/*.ts(.om[1,3])", "diff =(ls) a", "noglob ls *", "echo '>! a' \">! b\" # >! c", "ls &&! ls", "ls &!"],
    others: [
      "ls *(e:'touch a':)",
      "ls a(+f)",
      `echo \${(e)x}`,
      'echo "$(ls >! a)"',
      "rm -rf **/cache",
      "noglob rm db/*/1.sql",
    ],
  },
  {
    shell: "powershell",
    place: WINDOWS,
    denied: [
      "cd src; Git push origin",
      "if ($?) { git -C . push }",
      '& "C:\\Program Files\\Git\\cmd\\git.exe" push',
      "$out = npm.cmd publish",
      "stop-process -Id 1",
      "iex 'git push'",
      "Set-Content -Value x -Path db\\migrations\\a",
      "'x' | Out-File -Encoding utf8 .\\DB\\migrations\\a",
      "Set-Location db; del a,migrations\\a",
      "New-Item -ItemType File -Path db -Name migrations\\a",
      "Copy-Item a -Dest db\\migrations",
      "echo x *>> $HOME\\notes\\a",
    ],
    guarded: [
      "Remove-Item -Recurse -Force .idumb",
      "rm -r -fo ..",
      "Rename-Item .idumb old",
      "gci .idumb -Recurse | Remove-Item",
      "ri -LiteralPath:$env:USERPROFILE\\.idumb",
    ],
    reads: [
      "Get-ChildItem -Recurse src\\*.ts | Select-String 'a|b; rm c' | Select-Object -First 5",
      'cd src; git log --format="%h %s" 2>$null',
      "Get-Content .idumb\\brain\\config.json 2>&1",
    ],
    others: [
      "npm test",
      "$env:CI = 1; npm run build > out.txt",
      'git commit -m "Say $x; git push later"',
      "@'\nit's\ngit push\nrm .idumb\n'@ | Set-Content README.md",
      "Set-Content .gitignore .idumb",
      "Copy-Item db\\migrations\\1.sql out",
      "Remove-Item -Recurse -Force dist, node_modules -ErrorAction SilentlyContinue",
      "Remove-Item . -Recurse -Include *.log",
      "Remove-Item .idumb -WhatIf",
      "gci . -Recurse -Filter *.log | Remove-Item",
      "gci | Where-Object { $_.Name -ne '.idumb' }",
      "cat (New-Item a)",
      'echo "$(New-Item a)"',
      "echo 'a\u2019; ni b; \u2018c'",
      'git diff "a"--output=b',
      "git diff --output=a",
      "tools\\ls",
      "sed -n p a",
    ],
  },
  {
    shell: "cmd",
    place: WINDOWS,
    denied: ["dir & call git push", "cd /d Q:\\Work\\App\\db && del /q migrations\\a", "echo it's > db\\migrations\\a"],
    guarded: ["rd /s/q .idumb", "move a %USERPROFILE%\\.idumb\\a"],
    reads: ["dir /s /b src | findstr test", 'type "a b.txt" 2>nul'],
    others: ["set CI=1 && npm test", "echo 'a & del b'", "git diff --out^put=a", "echo %X%", "rd /s /q dist"],
  },
  {
    shell: "other",
    place: HERE,
    denied: ["true; and git push", "echo (rm db/migrations/a)"],
    guarded: ["rm -rf .idumb"],
    reads: ["git status | head -5; grep -rn 'a b' src"],
    others: ["set -x CI 1; npm test", "ls (touch a)", "ls | save a", "echo `touch a`", "git diff --out\\put=a"],
  },
])("in $shell", ({ shell, place, denied, guarded, reads, others }) => {
  const by = (role, command) => running(shell, command, { place, role });

  test.each(denied)("a rule stops %s", (command) => expect(by("builder", command)).toBe("ANCHOR_DENIED"));
  test.each(guarded)("iDumb's files are safe from %s", (command) =>
    expect(by("builder", command)).toBe("PROTECTED_FILE"),
  );
  test.each(reads)("a reader may run %s", (command) => expect(by("reader", command)).toBe("ok"));
  test.each(others)("a builder may run %s, and a reader may not", (command) => {
    expect([by("builder", command), by("reader", command)]).toEqual(["ok", "ROLE_DENIED"]);
  });

  test("no line with a bare `touch` or `New-Item` at its end is a read", () => {
    const piece = fc.constantFrom(
      "ls",
      "git log",
      " ",
      "|",
      ";",
      "\n",
      "(",
      ")",
      "{",
      "*",
      ">",
      "!",
      "$",
      "=",
      "&",
      "é",
    );
    const property = fc.property(fc.array(piece), (pieces) => {
      const last = shell === "powershell" ? "New-Item a" : "touch a";
      expect(analyzeShell(`${pieces.join("")}\n${last}`, { ...place, shell }).effect).not.toBe("reads");
    });

    fc.assert(property, { seed: 1, numRuns: 300 });
  });
});

test("in Bash, `**` crosses folders only with globstar, and zsh's syntax counts inside `zsh -c`", () => {
  const bash = (command) => running("posix", command, { place: HERE });

  expect(["rm **/*.sql", "echo >! db/migrations/a"].map(bash)).toEqual(["ok", "ok"]);
  expect(bash("shopt -s globstar; rm **/*.sql")).toBe("ANCHOR_DENIED");
  expect(bash("zsh -c 'echo >! db/migrations/a'")).toBe("ANCHOR_DENIED");
});

test("in a shell with no parser, a restricted role gets only known reads and what the user named", () => {
  const settings = { gate: { allowCommands: ["npm run lint"] }, workflow: { checkCommand: "npm run ci" } };
  const by = (role, command) => running("powershell", command, { role, settings });

  expect([by("verifier", "npm.cmd run ci"), by("reader", "npm run lint")]).toEqual(["ok", "ok"]);
  expect([
    by("verifier", "npm test"),
    by("reviewer", "Invoke-Thing"),
    by("planner", "ni .opencode\\specs\\1_a\\plans\\a.md"),
    by("reader", "npm run lint $(ni a)"),
  ]).toEqual(Array(4).fill("ROLE_DENIED"));
});

test("the strict level knows PowerShell's and cmd's removals", () => {
  const settings = { governance: { level: "strict" } };

  expect(running("powershell", "Remove-Item -Recurse -Force src", { settings })).toBe("DESTRUCTIVE_COMMAND");
  expect(running("cmd", "rd /s /q src", { settings })).toBe("DESTRUCTIVE_COMMAND");
});
