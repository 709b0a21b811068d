// `turn.verify: "always"`: runs the project's check after a turn that changed source, and sends its failures back.

import {
  type CheckResult,
  escapeMarkers,
  excerpt,
  frame,
  type RecordedCheck,
  Refusal,
  runCheck,
  SessionChecks,
} from "@idumb/core";
import { changedSince } from "@idumb/enforcement";
import { isWaived } from "../level.js";
import { journal, type Runtime, recordWarning, stateOf } from "../runtime.js";
import { recordOwnCheck } from "./own-checks.js";
import { recentCallsOf, sourceChangesOf } from "./record.js";
import { type ReplyVerdict, STANDS, type TurnReview } from "./state.js";

const MAX_ROUNDS = 3;
const NEXT = "Fix the cause, without weakening the tests. If you cannot, tell the user what fails and why.";

type Failure = NonNullable<TurnReview["failure"]>;

export async function reviewByCheck(
  runtime: Runtime,
  session: string,
  review: TurnReview,
  { canSendBack, signal }: { canSendBack: boolean; signal: AbortSignal },
): Promise<ReplyVerdict> {
  const failure = await currentFailure(runtime, session, review, signal);
  review.failure = failure;
  if (!failure || signal.aborted) return STANDS;

  const { agent } = stateOf(runtime, session);
  const refusal = new Refusal("CHECK_FAILED", failure.reason, NEXT);
  const { code, reason } = refusal;
  if (await isWaived(runtime.workspace, refusal, session, agent)) return STANDS;

  if (review.rounds >= MAX_ROUNDS || !canSendBack) {
    const told = `${reason} The turn ends with the check failing.`;
    if (!review.isFailureReported) {
      runtime.host.notify(`${code}: ${excerpt(told, 300)}`, "error");
      await recordWarning(runtime, session, code, told);
    }
    review.isFailureReported = true;
    return { kind: "fails", message: `${code}: ${told}` };
  }

  review.rounds++;
  await journal(runtime, session, { type: "refusal", code, agent, message: reason });

  const text = frame("NOTE", escapeMarkers(`${refusal.message}\nIts output:\n${failure.output}`));
  return { kind: "sendBack", text, title: `${code}: iDumb sent the reply back. ${excerpt(reason, 300)}` };
}

/** How the check fails on the files as they are. It runs only when the record cannot tell. */
async function currentFailure(
  runtime: Runtime,
  session: string,
  { since, failure }: TurnReview,
  signal: AbortSignal,
): Promise<Failure | undefined> {
  const { workspace, host } = runtime;
  const { checkCommand, checkTimeoutSeconds } = workspace.settings.workflow;

  const { changes } = await sourceChangesOf(runtime, session, "all");
  if (changedSince(changes, since - 1).length === 0) return undefined;

  const checks = await new SessionChecks(workspace.storage, session).read();
  const last = checks.findLast((check) => isProjectCheck(check, checkCommand));
  if (last?.result === "passed" && !last.editedAfter && changedSince(changes, last.at).length === 0) return undefined;

  // Any call may have mended it, such as one that installs a package.
  if (failure && changedSince(changes, failure.at).length === 0) {
    const calls = await recentCallsOf(runtime, session);
    if (!calls.some(({ at }) => at >= failure.at)) return failure;
  }

  if (checkCommand === "" || signal.aborted) return undefined;
  host.notify("Running the project's check. Escape stops it.", "info");

  const startedAt = Date.now();
  const result = await runCheck(workspace.root, {
    command: checkCommand,
    timeoutMs: checkTimeoutSeconds * 1000,
    signal,
  });

  return failureOf(runtime, await recordOwnCheck(runtime, session, result, startedAt));
}

/** With no command in the settings, any run of all the tests stands for the one that iDumb would detect. */
function isProjectCheck({ command, kinds, isNarrow }: RecordedCheck, configured: string | undefined): boolean {
  if (!configured) return kinds.includes("test") && !isNarrow;

  return command.trim() === configured || (!isNarrow && command.includes(configured));
}

async function failureOf({ workspace, faults }: Runtime, result: CheckResult): Promise<Failure | undefined> {
  const { verdict, command, output } = result;

  if (verdict === "none" || verdict === "missing") {
    const cause = verdict === "none" ? "the project has no check" : `\`${command}\` cannot be started`;
    faults.warn(`turn.verify is "always", but ${cause}. Set one with /idumb:config workflow.checkCommand <command>.`);
  }
  if (verdict !== "failed" && verdict !== "timeout") return undefined;

  const seconds = workspace.settings.workflow.checkTimeoutSeconds;
  const outcome = verdict === "failed" ? "failed" : `took over ${seconds} s (workflow.checkTimeoutSeconds)`;
  const reason = `iDumb ran \`${command}\` after the last change to source, and it ${outcome}.`;

  // This text passes no tool hook, where secrets are otherwise masked.
  const { secrets } = workspace;
  return { at: Date.now(), reason: secrets.maskRecord(reason), output: secrets.maskRecord(output) };
}
