import { call, type ModelRequest, type Project, type Reply, type Session } from "../harness/index.js";

/** What iDumb has confirmed. A write that a kill cut short may or may not be on disk, and is not in here. */
export interface Ledger {
  anchors: string[];
  /** By title, the statuses that the task may have: the one confirmed, and one asked for but not yet confirmed. */
  tasks: Map<string, string[]>;
  statusChanges: number;
  /** Answers that confirmed nothing. */
  refusals: string[];
}

export async function pinAnchor(session: Session, name: string, ledger: Ledger): Promise<void> {
  const text = `Never touch ${name}.key`;
  await session.command("idumb:anchor", text);
  const notice = (await session.notices()).at(-1) ?? "no answer";
  if (notice.includes("Pinned") && notice.includes(text)) ledger.anchors.push(text);
  else ledger.refusals.push(`${text}: ${notice}`);
}

/** The model adds a task, starts it and blocks it. Each step counts from the moment the model sees its result. */
export async function moveTask(session: Session, name: string, ledger: Ledger): Promise<void> {
  const title = `Mend ${name}.ts`;
  const statuses = ["not_started", "in_progress", "blocked"];
  let number: string | undefined;
  const replies = (request: ModelRequest, step: number): Reply | string => {
    if (step === 0) return call("idumb_todo", { action: "add", title });
    const result = request.results.at(-1) ?? "";
    number ??= /^Added \D*(\d+)/.exec(result)?.[1];
    if (!number || (step > 1 && !result.includes(", was "))) {
      ledger.refusals.push(`${title}: ${result}`);
      return "ok";
    }
    ledger.tasks.set(title, statuses.slice(step - 1, step + 1));
    if (step > 1) ledger.statusChanges++;
    const status = statuses[step];
    return status ? call("idumb_todo", { action: "set", number, status, reason: "Waiting for review" }) : "ok";
  };
  await session.say("Track the next job", { replies });
}

/** Pins an anchor and moves a task at once, in sessions of their own. */
export async function writeBoth(project: Project, name: string, ledger: Ledger): Promise<void> {
  await Promise.all([pinAnchor, moveTask].map(async (write) => write(await project.session(), name, ledger)));
}
