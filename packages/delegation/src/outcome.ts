import { type Code, type Delegation, escapeMarkers, excerpt } from "@idumb/core";
import type { Expiry } from "./clock.js";
import { openCode1ResumeHint } from "./opencode1-compat.js";
import type { SubagentReturn } from "./returns/index.js";

const MAX_OWN_TEXT = 12_000;
const MAX_PROSE = 40_000;

/** How a delegation ended. */
export interface Outcome {
  status: Exclude<Delegation["status"], "running">;
  code?: string | undefined;
  summary: string;
  /** What the parent reads. */
  text: string;
  /** The child's return, once it has passed validation. */
  value?: SubagentReturn;
}

export type Failure =
  | ({ kind: "timeout" } & Expiry)
  | { kind: "interrupted"; cause: string }
  | { kind: "empty" }
  /** With `runaway`, iDumb stopped it, for the reason of that code. */
  | { kind: "error"; message: string; runaway?: Code }
  | { kind: "invalid"; code: Code; faults: readonly string[] };

export function proseOutcome(text: string): Outcome {
  return { status: "success", summary: excerpt(text, 300), text };
}

export function returnOutcome(value: SubagentReturn, prose: string): Outcome {
  const text = inert([excerptOf(prose.trim(), MAX_PROSE), fenced(value)].filter(Boolean).join("\n\n"));
  return { status: value.status, code: value.error?.code, summary: excerpt(value.summary, 600), text, value };
}

/**
 * A return in iDumb's own words, followed by whatever the child had said.
 * `resumeHint` tells the parent how to go on with the child's session. It is left out when there is no such session.
 */
export function failedOutcome(
  delegation: Delegation,
  failure: Failure,
  ownText: string,
  resumeHint: string = openCode1ResumeHint(delegation),
): Outcome {
  const [status, code, message, advice] = describe(failure);
  const value = {
    status: status === "interrupted" ? "partial" : status,
    session_id: delegation.id,
    summary: `${delegation.target} did not finish "${excerpt(delegation.description, 80)}".`,
    artifacts: [],
    error: { code, message },
    next_steps: [advice, ...(delegation.childSession ? [resumeHint] : [])],
  };
  const own = excerptOf(ownText, MAX_OWN_TEXT);
  const said = own.trim() ? `\n\nThe subagent's own text, unchecked:\n${own.trim()}` : "";
  return { status, code, summary: excerpt(message, 600), text: inert(fenced(value) + said) };
}

function describe(failure: Failure): [status: Outcome["status"], code: Code, message: string, advice: string] {
  switch (failure.kind) {
    case "timeout": {
      const after = `${failure.seconds} s${failure.limit === "idleSeconds" ? " of silence" : ""}`;
      const message = `It was stopped after ${after} (delegation.${failure.limit}).`;
      return ["partial", "TIMEOUT", message, "Use what it did so far, and delegate the rest in smaller pieces."];
    }
    case "interrupted":
      return ["interrupted", "INTERRUPTED", failure.cause, "Go on with it only if the user still wants it."];
    case "empty":
      return ["failure", "EMPTY_RESULT", "It gave no answer.", "Ask it for its result, or do the step yourself."];
    case "error":
      if (failure.runaway) {
        const advice = "Check what it did so far, and delegate the rest in smaller pieces.";
        return ["partial", failure.runaway, failure.message, advice];
      }
      return [
        "failure",
        "UNKNOWN_ERROR",
        excerpt(failure.message, 600),
        "Try once more; if it fails again, tell the user.",
      ];
    case "invalid":
      return ["failure", failure.code, failure.faults.join(" "), "Do not rely on its claims. Check the work yourself."];
  }
}

/** The end of a long text, where the conclusion is. */
function excerptOf(text: string, max: number): string {
  return text.length > max ? `[…]${text.slice(-max).replace(/^[\uDC00-\uDFFF]/, "")}` : text;
}

/** A child's text must close neither iDumb's frames nor the host's. */
function inert(text: string): string {
  return escapeMarkers(text).replace(/<(?=\/?task(_result|_error)?[\s>])/g, "&lt;");
}

function fenced(value: object): string {
  // Backticks in a string could end the fence.
  return `\`\`\`json\n${JSON.stringify(value).replaceAll("```", "\\u0060``")}\n\`\`\``;
}
