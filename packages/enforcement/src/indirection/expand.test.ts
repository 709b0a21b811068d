import { execFileSync } from "node:child_process";
import { mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { afterAll, expect, test } from "vitest";
import { readShell } from "../gate/call.js";
import { expandCall, waysOf } from "./expand.js";

const root = realpathSync(mkdtempSync(join(tmpdir(), "idumb-")));
const place = { root, cwd: root, home: root };
afterAll(() => rmSync(root, { recursive: true }));

async function echoesOf(command, file, text) {
  writeFileSync(join(root, file), text);
  const ways = waysOf(await expandCall(readShell("shell", command, place), place));

  const steps = ways.flatMap((way) => way.at(-1).call.acts);
  return steps.filter(({ words }) => words[0] === "echo").map(({ words }) => words.slice(1).join(" "));
}

test("a script reaches the same commands as in Bash", async () => {
  const pieces = fc.constantFrom(
    `case "\${1:-none}" in a|b) echo ab ;; -*) echo flag; exit ;; *) echo other ;; esac`,
    'while [ $# -gt 1 ]; do echo "skip $1"; shift; done',
    'while [[ $# -gt 0 ]]; do case $1 in b) break ;; esac; echo "took $1"; shift; done',
    `f() { [ "$1" = c ] && exit; echo "f $1"; }; f "\${2:-z}"`,
    'if [ -z "$2" ]; then echo short; else echo long; fi',
    'echo "first $1"',
    "set -e",
  );
  const args = fc.array(fc.constantFrom("a", "b", "c", "-x"), { maxLength: 3 });

  const property = fc.asyncProperty(fc.array(pieces, { maxLength: 4 }), args, async (lines, given) => {
    const echoes = await echoesOf(`bash s.sh ${given.join(" ")}`, "s.sh", [...lines, "exit 0"].join("\n"));
    const printed = execFileSync("bash", ["s.sh", ...given], { cwd: root, encoding: "utf8" });

    expect(echoes.map((line) => `${line}\n`).join("")).toBe(printed);
  });
  await fc.assert(property, { seed: 1, numRuns: 80 });
});

test.each([
  [
    "make a",
    "Makefile",
    [
      "a: b",
      "b: a",
      "\techo $(X)",
      "X = $(X)$(X)",
      "X := y",
      "ifdef X",
      "else",
      "endif",
      "define X",
      "$(",
      "include Makefile",
    ],
  ],
  ["just a", "justfile", ["a: b", "b x='1': (a", "a *x: && a", "  echo {{x}}", "x := 'y'", "  #!/bin/sh", "{{", '"']],
])("%s reads any file, and alike with a byte order mark and CRLF", async (command, file, pieces) => {
  const property = fc.asyncProperty(fc.array(fc.constantFrom(...pieces), { maxLength: 8 }), async (lines) => {
    const clean = await echoesOf(command, file, lines.join("\n"));

    expect(await echoesOf(command, file, `\uFEFF${lines.join("\r\n")}\r\n`)).toEqual(clean);
  });
  await fc.assert(property, { seed: 1, numRuns: 60 });
});
