import { IdumbError } from "./errors.js";

export const CODES = [
  "ROLE_DENIED",
  "ANCHOR_DENIED",
  "ANCHOR_CONFLICT",
  "RULE_BROKEN",
  "PROTECTED_FILE",
  "NO_ACTIVE_TASK",
  "DESTRUCTIVE_COMMAND",
  "HOOKS_SKIPPED",
  "SECRET_HIDDEN",
  "LOOP_DETECTED",
  "UNVERIFIED_CLAIM",
  "TESTS_WEAKENED",
  "STALLED",
  "BUDGET_EXCEEDED",
  "CYCLE_DETECTED",
  "MAX_DEPTH_EXCEEDED",
  "TIMEOUT",
  "INTERRUPTED",
  "EMPTY_RESULT",
  "VALIDATION_FAILED",
  "FILE_NOT_FOUND",
  "MISSING_CONTEXT",
  "TOOL_UNAVAILABLE",
  "UNKNOWN_ERROR",
  "TASK_NOT_FOUND",
  "BROKEN_LINK",
  "INVALID_TRANSITION",
  "CHECK_FAILED",
  "BUILD_ERROR",
  "STATUS_SYNC_FAILED",
  "GIT_COMMIT_FAILED",
] as const;
export type Code = (typeof CODES)[number];

/** A deliberate "no". `reason` and `next` are whole sentences, and `next` names something that exists. */
export class Refusal extends IdumbError {
  override readonly name: string = "Refusal";
  readonly code: Code;
  readonly reason: string;
  readonly next: string;

  constructor(code: Code, reason: string, next: string) {
    super("refused", `${code}: ${reason}\nNext: ${next}`);
    this.code = code;
    this.reason = reason;
    this.next = next;
  }
}
