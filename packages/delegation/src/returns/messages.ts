/** For the child's first message. The example lists no files, so it is valid in any project. */
export function returnInstructions(id: string): string {
  const example = { status: "success", session_id: id, summary: "Read the uploader. It never retries.", artifacts: [] };
  return [
    `Your session id is ${id}. End your final answer with one JSON object; prose may come before it. Put your work in files, not in the JSON.`,
    '- status: "success", "failure" or "partial"',
    "- session_id: the id above",
    "- summary: 2 to 5 sentences",
    '- artifacts: a {"type", "path"} for each file you wrote, relative to the project root. Each must exist; give a removed file the type "deleted".',
    '- On failure, also error: {"code", "message"} and next_steps: a list of strings',
    "Example:",
    "```json",
    JSON.stringify(example),
    "```",
  ].join("\n");
}

export function repairRequest(id: string, faults: readonly string[]): string {
  return [
    "Your return was not accepted:",
    ...faults.map((fault) => `- ${fault}`),
    `Fix these faults without redoing finished work, then send the whole JSON object again: status, session_id ("${id}"), summary and artifacts, plus error and next_steps on failure.`,
  ].join("\n");
}
