import { escapeMarkers, Refusal } from "@idumb/core";

const MAX_NAMED_FILES = 5;

/** `findings` has a line for each file. */
export function weakenedRefusal(number: number, findings: readonly string[]): Refusal {
  const named = escapeMarkers(findings.slice(0, MAX_NAMED_FILES).join(". "));
  const more = findings.length > MAX_NAMED_FILES ? ` There are ${findings.length} such files.` : "";

  const reason = `Task ${number} is not completed, because this work weakened its check. The user can accept that with /idumb:allow or \`/task set ${number} completed\`. ${named}.${more}`;
  const next = "Put the tests back and fix the code. If the change is meant, tell the user why and leave it to them.";
  return new Refusal("TESTS_WEAKENED", reason, next);
}
