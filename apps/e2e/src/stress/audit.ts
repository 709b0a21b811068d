import { call, count, type Project, type Session } from "../harness/index.js";
import { type Check, eachOnce, holds } from "./check.js";
import { SPOKEN_RULE } from "./conversation.js";
import type { Ledger } from "./writers.js";

interface Task {
  number: number;
  title: string;
  status: string;
}

/** Compares what iDumb confirmed with the disk, and with what each host now tells the model. */
export async function audit(main: Session, other: Project, ledger: Ledger): Promise<Check[]> {
  const { project } = main;
  const json = async <T>(...args: string[]): Promise<T> => JSON.parse((await project.cli(...args, "--json")).stdout);
  const [anchorFile, todoFile] = [project.read(".idumb/brain/anchors.json"), project.read("TODO.md")];
  const tasks = await json<Task[]>("task", "list");
  const titles = [...ledger.tasks.keys()];
  const checks = [
    { claim: "Every write that got an answer was confirmed", failures: ledger.refusals },
    eachOnce(`${ledger.anchors.length} anchors are on disk once`, ledger.anchors, (text) => count(anchorFile, text)),
    eachOnce(`${titles.length} tasks are on disk once`, titles, (title) => count(todoFile, title)),
    eachOnce(
      `${ledger.statusChanges} status changes left each task as last confirmed`,
      titles,
      (title) => tasks.filter((task) => task.title === title && ledger.tasks.get(title)?.includes(task.status)).length,
    ),
    ...(await auditRequests("steady", main, ledger, tasks)),
    ...(await auditRequests("killed", await other.session(), ledger, tasks)),
    eachOnce("The spoken rule is in the last request once", [SPOKEN_RULE], (rule) =>
      count(main.requests.at(-1)?.text ?? "", rule),
    ),
  ];
  const validation = await project.cli("validate");
  const { delegations } = await json<{ delegations: { id: string; status: string }[] }>("status");
  const log = project.exists(".idumb/logs/idumb.log") ? project.read(".idumb/logs/idumb.log") : "";
  const faults = [log, project.host.output, other.host.output, ...project.director.lateFailures.map(String)];
  return [
    ...checks,
    holds("`idumb validate` finds nothing", validation.code === 0, validation.stdout + validation.stderr),
    { claim: "No fault or warning was logged or printed", failures: faults.filter(Boolean) },
    {
      claim: "Nothing is left running in the registry",
      failures: delegations.filter(({ status }) => status === "running").map(({ id }) => id),
    },
  ];
}

/** Anchors come unasked. Tasks are sent only when the model asks, so it asks for each. */
async function auditRequests(host: string, session: Session, ledger: Ledger, tasks: Task[]): Promise<Check[]> {
  const calls = tasks.flatMap(({ number }) => call("idumb_todo", { action: "show", number }).calls ?? []);
  const { first, results } = await session.say("Where do we stand?", { replies: [{ calls }, "ok"] });
  const isShown = (title: string, result: string): boolean =>
    result.includes(title) &&
    (ledger.tasks.get(title) ?? []).some((status) => result.includes(`[${status.replace("_", " ").toUpperCase()}]`));
  return [
    eachOnce(`The ${host} host's next request has each anchor once`, ledger.anchors, (text) => count(first.text, text)),
    eachOnce(
      `The ${host} host shows the model each task once, with its status`,
      [...ledger.tasks.keys()],
      (title) => results.filter((result) => isShown(title, result)).length,
    ),
  ];
}
