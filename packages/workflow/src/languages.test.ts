import { expect, test } from "vitest";
import { agentFor } from "./languages.js";

const table = { Rust: { implement: "crab" }, lean: { plan: "prover" } };

test.each([
  ["research", "Lean 4", "idumb-lean-research"],
  ["implement", "`lean4`", "idumb-lean-implementation"],
  ["plan", "lean", "prover"],
  ["implement", "rust", "crab"],
  ["research", "rust", undefined],
  ["implement", "clean", undefined],
  ["implement", "constructor", undefined],
  ["implement", undefined, undefined],
])("%s in %s goes to %s", (step, language, agent) => {
  expect(agentFor(step, language, table)).toBe(agent);
});
