import { expect, test } from "vitest";
import { analyzeShell } from "../index.js";
import { list } from "../text.js";
import { ENTRIES, RULES } from "./index.js";

function classify(command) {
  const { effect, steps } = analyzeShell(command, { cwd: "/p", home: "/h" });
  if (steps.some((step) => step.kind === "unreadable")) return "unreadable";
  return effect === "unknown" && steps.every((step) => step.effect === "reads" || step.kind === "check")
    ? "checks"
    : effect;
}

const examples = (entry) =>
  ["reads", "writes", "checks", "unknown"].flatMap((want) => (entry[want] ?? []).map((command) => [command, want]));

test.each(ENTRIES.flatMap(examples))("%s: %s", (command, want) => expect(classify(command)).toBe(want));

test("every entry has an example, and no program has two entries", () => {
  expect(ENTRIES.filter((entry) => examples(entry).length === 0)).toEqual([]);
  expect(ENTRIES.flatMap((entry) => list(entry.names))).toEqual([...RULES.keys()]);
});
