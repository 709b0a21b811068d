import type { Delegation } from "@idumb/core";

/** What `failedOutcome` says when it is given no hint. No other file of this package names a host's tools. */
export function openCode1ResumeHint({ childSession, target }: Delegation): string {
  return `To resume it, call task with task_id "${childSession}" and subagent_type "${target}".`;
}
