import { readFileSync } from "node:fs";
import { errnoOf } from "../errors.js";

/** What Linux says of a process. Undefined elsewhere. */
export function statusOf(pid: number): { state: string | undefined; started: string | undefined } | undefined {
  try {
    const text = readFileSync(`/proc/${pid}/stat`, "latin1");
    // The command name before these fields may itself hold spaces and brackets.
    const fields = text.slice(text.lastIndexOf(")") + 2).split(" ");
    return { state: fields[0], started: fields[19] };
  } catch {
    return undefined;
  }
}

/** With `started`, as `statusOf` gave it, a stranger that was given the same pid does not count. */
export function isRunning(pid: number, started?: string): boolean {
  if (!(pid > 0)) return false;
  try {
    process.kill(pid, 0);
  } catch (error) {
    if (errnoOf(error) !== "EPERM") return false;
  }
  // A zombie answers signals too.
  const status = statusOf(pid);
  return !status || (status.state !== "Z" && (started === undefined || status.started === started));
}
