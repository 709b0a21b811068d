// A run of the project's check that iDumb made itself is read and recorded like one of the agent's.

import type { CheckResult, ToolUse } from "@idumb/core";
import { type CheckOutcome, outcomesOf, readToolUse } from "@idumb/enforcement";
import { checkIn, recordCheck } from "../calls/checks.js";
import { placeOf } from "../guards/facts.js";
import type { Runtime } from "../runtime.js";

/** Gives the result that stands: a check that exited with 0 has still failed if its output says so. */
export async function recordOwnCheck(
  runtime: Runtime,
  session: string,
  checked: CheckResult,
  startedAt: number,
): Promise<CheckResult> {
  const { verdict, command } = checked;
  if (verdict !== "passed" && verdict !== "failed" && verdict !== "timeout") return checked;

  const outcomes = await runtime.faults.attempt("checks", () => outcomesOfOwn(runtime, checked));
  if (!outcomes) return checked;
  await runtime.faults.attempt("checks", () => recordCheck(runtime, session, startedAt, { command, outcomes }));

  const hasHiddenFailure = verdict === "passed" && outcomes.some(({ result }) => result === "failed");
  return hasHiddenFailure ? { ...checked, verdict: "failed" } : checked;
}

async function outcomesOfOwn(runtime: Runtime, checked: CheckResult): Promise<CheckOutcome[]> {
  const { root, settings } = runtime.workspace;
  const hasPassed = checked.verdict === "passed";

  const command = commandLineOf(checked.command, settings.workflow.checkCommand);
  const use: ToolUse = { kind: "shell", tool: "check", input: {}, command, cwd: root, background: false };
  const call = readToolUse(use, placeOf(root, root), settings.gate);

  const run = call && (await checkIn(runtime, use, call));
  if (!run) return [{ kinds: ["test"], isNarrow: false, result: hasPassed ? "passed" : "failed" }];

  // It is the project's whole check, whatever files it names.
  const parts = run.parts.map((part) => ({ ...part, isNarrow: false }));
  const outcomes = outcomesOf({ ...run, parts, ownsFailure: true }, { exit: hasPassed ? 0 : 1, text: checked.output });

  // Unlike an agent's try, the project's check fails when it finds no test to run.
  return outcomes.map((each) => (!hasPassed && each.result === "unknown" ? { ...each, result: "failed" } : each));
}

/** Detected checks are labelled `npm test (in web); cargo test`, and each runs only if the one before has passed. */
function commandLineOf(label: string, configured: string | undefined): string {
  if (label === configured?.trim()) return label;

  return label.replace(/ \([^()]*\)/g, "").replaceAll("; ", " && ");
}
