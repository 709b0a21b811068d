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
  ["make all", "all: STAGE = prod\nall: ship\n\t@echo all $(STAGE)\nship:\n\t@echo ship $(STAGE)"],
  ["make all STAGE=dev", "all: export STAGE := prod\nall:\n\t@echo $(STAGE)"],
  ["make all", "FLAGS = a\nall: FLAGS += b\nall:\n\t@echo $(FLAGS)"],
  ["make all DRY=1", "all:\n\t@$(MAKE) -s ship\nship:\nifdef DRY\n\t@echo dry\nelse\n\t@echo real\nendif"],
  ["make all", "all:\nifeq ($(shell echo a),a)\n\t@echo known to make alone\nendif"],
  ["make all", "all:\nifeq ($(MAKECMDGOALS),all)\n\t@echo goal\nendif"],
  ["make all", "all: image\\:push\nimage\\:push:\n\t@echo $@"],
  ["make", "STEPS = a b\nall: $(STEPS) ## Note: x=1\n$(STEPS): ; @echo $@"],
])("`%s` reaches the same commands as make does in %j", async (command, text) => {
  const echoes = await echoesOf(command, "Makefile", text);
  const printed = execFileSync("make", ["-s", ...command.split(" ").slice(1)], { cwd: root, encoding: "utf8" });

  expect(echoes.sort()).toEqual(printed.trim().split("\n").sort());
});

// The make of macOS is too old for these. Each expected line is what GNU Make 4.3 prints.
test.each([
  [".RECIPEPREFIX = >\nall:\n> @echo all", "all"],
  ["X != echo a\nall:\nifeq ($(X),a)\n\t@echo taken\nendif", "taken"],
])("`make` in %j echoes %s", async (text, echo) => {
  expect(await echoesOf("make", "Makefile", text)).toEqual([echo]);
});

// Each expected line is what just 1.48 prints.
test.each([
  ["just", "a:\n  echo a\n[default]\nb:\n  echo b", "b"],
  ["just a", "[linux, macos, windows]\na:\n  echo here\n[group('linux')]\n[openbsd]\na:\n  echo there", "here"],
  ["just a", "v := 'z'\na x = v:\n  echo {{x}}", "z"],
  ["just v=2 a", "w := v # later\nv := '1'\na:\n  echo {{w}}", "2"],
  ["just --set v 2 --dotenv-filename .e a", "v := '1'\na:\n  echo {{v}}", "2"],
  ["just a q r", 'set positional-arguments\na *x:\n  echo "$@"', "q r"],
  ["just x", "alias x := a # short\na:\n  {{just_executable()}} b\nb:\n  echo b", "b"],
])("`%s` in %j echoes %s", async (command, text, echo) => {
  expect(await echoesOf(command, "justfile", text)).toEqual([echo]);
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
