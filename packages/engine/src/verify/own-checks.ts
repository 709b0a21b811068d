import { type CheckResult, SessionChecks } from "@idumb/core";
import { topOf } from "../lineage.js";
import type { Runtime } from "../runtime.js";

/** Puts a run of the project's check that iDumb made itself on the session's record, beside the agent's own runs. */
export async function recordOwnCheck(
  runtime: Runtime,
  session: string,
  { verdict, command }: CheckResult,
  startedAt: number,
): Promise<void> {
  if (verdict !== "passed" && verdict !== "failed" && verdict !== "timeout") return;
  const { storage, secrets } = runtime.workspace;

  await runtime.faults.attempt("the record of checks", async () => {
    await new SessionChecks(storage, await topOf(runtime, session)).add({
      startedAt,
      at: Date.now(),
      session,
      command: secrets.maskRecord(command),
      kinds: kindsOf(command),
      isNarrow: false,
      result: verdict === "passed" ? "passed" : "failed",
    });
  });
}

/** The project's check counts as its tests, and as whatever else its words name. */
function kindsOf(command: string): ("test" | "build" | "types")[] {
  const builds = /\bbuild\b/.test(command) ? (["build"] as const) : [];
  const checksTypes = /\b(?:tsc|mypy|pyright|type-?check)\b/.test(command) ? (["types"] as const) : [];

  return ["test", ...builds, ...checksTypes];
}
