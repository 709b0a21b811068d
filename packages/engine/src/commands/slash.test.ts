import { IdumbError } from "@idumb/core";
import fc from "fast-check";
import { expect, test } from "vitest";
import { anchorGroup } from "./anchor.js";
import { parseSlash } from "./slash.js";
import { taskGroup } from "./task.js";

function parse(line: string) {
  const { command, input } = parseSlash(anchorGroup, line);
  const names = ["text", "id", "priority", "type", "reason", "topic", "local", "session", "json"];
  const given = names.filter((name) => input.has(name)).map((name) => [name, input.text(name) ?? true]);
  return { does: command.name.split(" ")[1], ...Object.fromEntries(given) };
}

test.each([
  "Never push to main",
  "remove unused imports",
  "remove duplicates",
  "list every change you make",
  "confirm before deleting",
  "help the user first",
  "Don't touch the users' files",
  '"a" and "b" are reserved',
  "Never pass --local to git config",
  "Never push with --force",
  "--force is banned",
  "Keep  two spaces\r\n\tand $(this) `too`",
  "メインにプッシュしないで",
  "Run deno with --deny-net",
  "Run cargo clippy -- --deny warnings",
  "delete nothing",
  "remove --force from scripts",
  "404 is an error",
])("%j is pinned as typed", (text) => {
  expect(parse(text)).toEqual({ does: "add", text });
});

test.each([
  ["", { does: "list" }],
  [" \r\n", { does: "list" }],
  ["--json", { does: "list", json: true }],
  ["LIST --json", { does: "list", json: true }],
  ["remove a_1f2e3d4c", { does: "remove", id: "a_1f2e3d4c" }],
  ["  Confirm   anchor-17 ", { does: "confirm", id: "anchor-17" }],
  ['"ls"', { does: "add", text: "ls" }],
  ['"Never pass --deny-path"', { does: "add", text: "Never pass --deny-path" }],
  ["add list", { does: "add", text: "list" }],
  ['"list"', { does: "add", text: "list" }],
  ['"add tests first"', { does: "add", text: "add tests first" }],
  ['"Run git config --local"', { does: "add", text: "Run git config --local" }],
  ["--session Use tabs --priority=HIGH", { does: "add", text: "Use tabs", session: true, priority: "high" }],
  ['a.ts --type focus --reason "in repair"', { does: "add", text: "a.ts", type: "focus", reason: "in repair" }],
  ["add --topic='a=b c' Use tabs", { does: "add", text: "Use tabs", topic: "a=b c" }],
])("%j", (line, want) => {
  expect(parse(line)).toEqual(want);
});

test.each([
  ["help", "Usage:"],
  ["--help", "/idumb:anchor remove <id>"],
  ["add --help", "Usage:"],
  ["remove -h", "Usage:"],
  ["add", "Usage:"],
  ["remove", "Usage:"],
  ["remove --json", "Usage:"],
  ["add --priority high", "Usage:"],
  ["list --local", "Usage:"],
  ["--local list", "Usage:"],
  ["--priority high", "Usage:"],
  ["ls", "put it in quotes"],
  ["delete a_1f2e3d4c", '"delete a_1f2e3d4c" does not fit'],
  ["list --jsn", "Usage:"],
  ["Never force --deny-command git push --force", "--deny-command was not read as an option"],
  ['add Never --deny-comand "rm *"', "Did you mean --deny-command?"],
  ['Never --deny "rm *"', "was not read"],
  ["Never --deny_path=db", "--deny_path is not an option"],
  ["Use tabs --priority urgent", '--priority cannot be "urgent"'],
  ["Use tabs --local=false", "--local takes no value"],
])("%j pins nothing", (line, message) => {
  expect(() => parse(line)).toThrow(message);
});

test.each(["1", "#1", "set 1", "done 1", "delete 1.2", "show"])("/task %s adds no task", (line) => {
  expect(() => parseSlash(taskGroup, line)).toThrow("does not fit");
});

test.each([
  "Fix 404",
  "refactor",
  "set up CI",
  "update 3 packages",
  "Remove --legacy-flag",
  "Remove a_helper",
  "add 1",
])("/task %s adds a task", (line) => {
  expect(parseSlash(taskGroup, line).command.name).toBe("task add");
});

test("a line is read up to the limit, and refused past it", () => {
  for (const line of [`remove ${"1".repeat(99_000)}!`, "' x".repeat(33_000), `x ${"--local ".repeat(12_000)}x`]) {
    expect(parse(line).text).toBe(line);
  }
  expect(() => parse("x".repeat(100_001))).toThrow("over the limit");
});

const word = fc.oneof(
  fc.constantFrom("add", "remove", "list", "--local", "--topic", "--type=x", "a_1", "don't", '"', "'", '"a b"'),
  fc.string({ unit: "grapheme", maxLength: 6 }),
);
const line = fc
  .array(fc.tuple(word, fc.constantFrom(" ", "  ", "\t", "\r\n")), { maxLength: 8 })
  .map((pairs) => pairs.flat().join(""));

test("text between options comes through untouched", () => {
  const options = fc.shuffledSubarray(["--local", "--priority low", '--topic="a b"']);
  const property = fc.property(line, options, fc.nat(3), (middle, flags, cut) => {
    const text = `Never ${middle}ever again`;
    expect(parse([...flags.slice(0, cut), text, ...flags.slice(cut)].join(" "))).toEqual({
      does: "add",
      text,
      local: flags.includes("--local") || undefined,
      priority: flags.includes("--priority low") ? "low" : undefined,
      topic: flags.includes('--topic="a b"') ? "a b" : undefined,
    });
  });
  fc.assert(property, { seed: 2, numRuns: 500 });
});

test("any line gives a piece of itself or a usage error", () => {
  const property = fc.property(line, (typed) => {
    let result: { text?: string; id?: string };
    try {
      result = parse(typed);
    } catch (error) {
      expect(error).toBeInstanceOf(IdumbError);
      return;
    }
    expect(typed).toContain(result.text ?? result.id ?? "");
  });
  fc.assert(property, { seed: 2, numRuns: 500 });
});
