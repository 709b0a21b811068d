import type { Connection } from "./adapter.js";
import { printAnswer } from "./script.js";

/** Ends a turn as a failure. To `opencode run` an abort is a success with nothing to say, so iDumb speaks for it. */
export async function failTurn(connection: Connection, session: string, text: string): Promise<void> {
  // Plugins run in the process of `opencode run` itself. A server's exit code says nothing of one turn.
  if (isRun()) {
    connection.hasFailedRun = true;
    // A script is told at the end of the turn, with the other answers.
    if (!connection.script) printAnswer(text, true);
  }

  await connection.client.abort(session);
}

/** Whether this process is `opencode run`. */
export function isRun(): boolean {
  return process.argv.slice(2).includes("run");
}
