import { Refusal } from "@idumb/core";
import type { Call } from "@idumb/enforcement";
import { type Task, TaskLedger } from "@idumb/workflow";
import { isWaived } from "../../actions/observe.js";
import { activate, boardOf, claimedRefusal, claimedTasks } from "../../actions/tasks/board.js";
import { noteStatus } from "../../actions/tasks/manage.js";
import { verifyTask } from "../../actions/tasks/verify.js";
import { announce } from "../../announce.js";
import type { Feature, ToolCall } from "../../feature.js";
import { appendToResult } from "../../host/results.js";
import type { ToolResult } from "../../host/types.js";
import type { Runtime } from "../../runtime.js";

interface Snapshot {
  tasks: readonly Task[];
  at: number;
  /** The call names TODO.md, so a change to it is the agent's for sure. */
  isNamed: boolean;
}

/** What git brings in, or the user edits during a long test run, is not the agent's claim. */
function isAgentsWrite({ effect, kind, words }: Call["acts"][number]): boolean {
  return effect !== "reads" && kind !== "check" && (words[0] !== "git" || words.includes("apply"));
}

/** Holds an agent that edits TODO.md itself to the same check, and brings the other status files along. */
export function todoGuard(runtime: Runtime): Feature {
  const { workspace } = runtime;
  const board = boardOf(workspace);
  const snapshots = new WeakMap<ToolCall, Snapshot>();
  const read = (): Promise<readonly Task[] | undefined> => board.list().catch(() => undefined);
  let queue: Promise<unknown> = Promise.resolve();

  async function admit(call: ToolCall, task: Task, earlier: Task | undefined, at: number): Promise<string | undefined> {
    const context = await runtime.contextOf(call.session.id, "tool");
    const ledger = new TaskLedger(workspace, task.number);
    let verdict: string | Refusal | undefined;
    if (task.status !== "in_progress" && claimedTasks(workspace).has(task.number))
      verdict = claimedRefusal(task.number);
    else if (task.status === "completed") {
      // The user, or a checked call beside this one, completed it meanwhile.
      if (Date.parse((await ledger.notes()).completedAt ?? "") >= at) return undefined;
      const open = (await board.openChildrenOf(task)).map(({ number }) => number).join(", ");
      verdict = open
        ? new Refusal("BROKEN_LINK", `Task ${task.number} has open children: ${open}.`, "Complete them first.")
        : await verifyTask(context, task);
    }
    if (verdict instanceof Refusal && !(await isWaived(workspace, verdict, call.session.id, call.agent))) {
      await board.putBack(task.number, earlier);
      await announce(runtime, verdict, call.session.id, call.agent);
      return `Task ${task.number}'s status was put back.\n${verdict.message}`;
    }
    if (task.status === "completed") await ledger.annotate({ completedAt: new Date().toISOString() });
    if (task.status === "in_progress") await activate(context, task.number);
    await board.change(task.number, { by: "user", keepsIndexAbsent: true });
    await noteStatus(context, task, earlier?.status ?? "not_started");
    return typeof verdict === "string" ? `Task ${task.number} is completed. ${verdict}` : undefined;
  }

  async function compare(call: ToolCall, before: Snapshot): Promise<string[]> {
    const tasks = await read();
    if (!tasks || tasks === before.tasks) return [];
    const byNumber = new Map(before.tasks.map((task) => [task.number, task]));
    const titles = new Map(tasks.map(({ number, title }) => [number, title]));
    const renumbered = new Set(
      before.tasks.flatMap(({ number, status, title }) =>
        status === "completed" && titles.get(number) !== title ? title : [],
      ),
    );
    const notes: (string | undefined)[] = [];
    for (const task of tasks) {
      const earlier = byNumber.get(task.number);
      const isDone = task.status === "completed";
      // A finished task that was only renumbered is no news, and other changes by a script may be the user's.
      if (earlier?.status === task.status || (isDone ? renumbered.has(task.title) : !before.isNamed || !earlier))
        continue;
      if (tasks.some((other) => other !== task && other.number === task.number)) continue;
      notes.push(await runtime.guard("TODO.md", () => admit(call, task, earlier, before.at)));
    }
    return notes.filter((note) => note !== undefined);
  }

  async function settle(call: ToolCall): Promise<string[]> {
    const before = snapshots.get(call);
    if (!before || (await read()) === before.tasks) return [];
    // One at a time, so that parallel edits do not run the check twice.
    const settling = queue.then(() => compare(call, before));
    queue = settling.catch(() => {});
    return settling;
  }

  async function remember(call: ToolCall, isNamed: boolean): Promise<void> {
    const tasks = await read();
    if (tasks) snapshots.set(call, { tasks, at: Date.now(), isNamed });
  }

  async function report(call: ToolCall, result: ToolResult): Promise<void> {
    const notes = await settle(call);
    if (notes.length > 0) appendToResult(result, notes.join("\n"));
  }

  return {
    name: "TODO.md",

    beforeTool(call) {
      const acts = call.read()?.acts.filter(isAgentsWrite);
      if (!acts?.length) return undefined;
      const isNamed = acts.some(({ writes }) =>
        writes.some(({ name, real }) => [name, real].some((path) => /(^|\/)todo\.md$/i.test(path))),
      );
      const mayReach = isNamed || acts.some(({ effect, hasHiddenTargets }) => effect === "unknown" || hasHiddenTargets);
      return mayReach ? remember(call, isNamed) : undefined;
    },

    afterTool: (call, result) => (snapshots.has(call) ? report(call, result) : undefined),

    async onToolError(call) {
      await settle(call);
    },
  };
}
