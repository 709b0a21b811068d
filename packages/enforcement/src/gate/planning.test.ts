import { linkSync, mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { settingsSchema } from "@idumb/core";
import fc from "fast-check";
import { afterAll, expect, test } from "vitest";
import { judgeRoles, readToolUse } from "../index.js";
import { isReadOnlyJavaScript } from "../shell/read-only/javascript.js";
import { isReadOnlyPython } from "../shell/read-only/python.js";
import { isReadOnlySql } from "../shell/read-only/sqlite.js";
import { CHANGING, HARMLESS } from "./testing/planning-commands.js";

// The project itself lies in a temporary folder.
const base = realpathSync(mkdtempSync(join(tmpdir(), "planning-")));
const root = join(base, "project");
const scratch = join(base, "scratch");
for (const folder of ["project/src", "scratch/clone/.git"]) mkdirSync(join(base, folder), { recursive: true });
writeFileSync(join(root, "package.json"), "{}");
symlinkSync(join(root, "src"), join(scratch, "link"));
symlinkSync(join(root, "new"), join(scratch, "dangling"));
linkSync(join(root, "package.json"), join(scratch, "hard"));
afterAll(() => rmSync(base, { recursive: true }));

const settings = settingsSchema.parse({});
const place = { root, cwd: root, home: "/home/nobody" };

function refusal(line, ...roles) {
  const command = line.replaceAll("SCRATCH", scratch);
  const call = readToolUse({ kind: "shell", tool: "bash", input: {}, command, cwd: root }, place, settings.gate);
  const chain = roles.map((role) => ({ agent: role, role, paths: [], commands: [] }));

  return judgeRoles(call, { chain, settings, place });
}

test.each(HARMLESS)("plan may run: %s", (command) => {
  expect(refusal(command, "verifier")).toBeUndefined();
});

test.each(CHANGING)("plan may not run: %s", (command) => {
  expect(refusal(command, "verifier")?.code).toBe("ROLE_DENIED");
});

test.each(["ls > SCRATCH/a", "mktemp", "git fetch", "pdm run test", "pipenv run test", "uv run test", "npx test"])(
  "a reader may not run, even through a verifier: %s",
  (command) => {
    expect(refusal(command, "verifier")).toBeUndefined();
    expect(refusal(command, "reader")?.code).toBe("ROLE_DENIED");
    expect(refusal(command, "verifier", "reader")?.code).toBe("ROLE_DENIED");
  },
);

test.each([
  [
    isReadOnlyPython,
    "\n",
    'open("a", "w")',
    ["print(1)", "# it's", "a = '#'", 'a = """\n\'"""', 'f"{a!r} {{"', "a = '\\''"],
  ],
  [
    isReadOnlyJavaScript,
    ";\n",
    'fs.rmSync("a")',
    ["a = /'/", "// it's", "/* ` */", "a = b / 2", "a = '//'", `a = \`'\${b}\``],
  ],
  [isReadOnlySql, ";\n", "drop table a", ["select ';'", "-- it's", "/* ' */ select 1", 'select "\'"', "select '--'"]],
])("quotes and comments neither hide a write nor look like one: %#", (isReadOnly, separator, write, harmless) => {
  const statements = fc.array(fc.constantFrom(...harmless), { maxLength: 4 });

  const holds = (before, after) => {
    expect(isReadOnly([...before, ...after].join(separator))).toBe(true);
    expect(isReadOnly([...before, write, ...after].join(separator))).toBe(false);
  };
  fc.assert(fc.property(statements, statements, holds), { seed: 1, numRuns: 200 });
});
