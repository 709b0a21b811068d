import fc from "fast-check";
import { expect, test } from "vitest";
import { parsePlan } from "../todo/index.js";
import { keepCompletedPhases } from "./revision.js";

const planOf = (phases, end = "\n") =>
  ["# Plan", ...phases.map(([title, status], index) => `## Phase ${index + 1}: ${title} [${status}]`), ""].join(end);
const done = (text) => parsePlan(text).filter(({ status }) => status === "completed");

test("a completed phase is known by its title wherever it moved, or by its number and marker", () => {
  const earlier = planOf([["Write it", "COMPLETED"]]);
  const moved = planOf([
    ["Prepare", "NOT STARTED"],
    ["write it.", "NOT STARTED"],
  ]);
  const reworded = planOf([["Write the helper", "COMPLETED"]]);

  expect(done(keepCompletedPhases(earlier, moved))).toMatchObject([{ number: "2" }]);
  expect(keepCompletedPhases(earlier, reworded)).toBe(reworded);
  expect(done(keepCompletedPhases("", reworded))).toEqual([]);
});

test("a revision has as many completed phases as the plan before it, and no number twice", () => {
  const phases = fc.array(fc.tuple(fc.constantFrom("A", "B", "C", "D"), fc.constantFrom("COMPLETED", "NOT STARTED")));

  fc.assert(
    fc.property(phases, phases, fc.constantFrom("\n", "\r\n"), (before, after, end) => {
      const kept = keepCompletedPhases(planOf(before, end), planOf(after, end));
      const numbers = parsePlan(kept).map(({ number }) => number);

      expect(done(kept)).toHaveLength(done(planOf(before)).length);
      expect(new Set(numbers).size).toBe(numbers.length);
    }),
    { seed: 1 },
  );
});
