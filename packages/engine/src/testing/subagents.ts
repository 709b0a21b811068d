import type { ToolCall, ToolResult } from "../calls/tool-call.js";
import { STOPPED_BY_USER } from "../delegation/ending.js";
import type { DelegationHandle } from "../delegation/index.js";
import type { Turn } from "./turn.js";
import type { OpenSession } from "./types.js";

/** Runs the child of a delegation that the engine has let through. Its script is found by its prompt or its agent. */
export async function runSubagent(caller: OpenSession, turn: Turn, call: ToolCall, agent: string): Promise<ToolResult> {
  const { project } = caller;
  const { prompt, resumes, background } = call.use.input as { prompt: string; resumes?: string; background?: true };

  // A reload may hand the run to another engine, so it is looked up each time.
  const first = project.engine.delegations.ofCall(call);
  if (!first) throw new Error("The engine is not watching this delegation.");
  const delegation = (): DelegationHandle => project.engine.delegations.ofCall(call) ?? first;

  if (!project.agents.has(agent)) {
    const text = await first.end({ failure: { kind: "error", message: `There is no agent named ${agent}.` } });
    return { text: text ?? "", isFailure: true };
  }

  const child = resumes ? project.sessionOf(resumes) : project.newSession(caller.id);
  child.agent = agent;
  first.childStarted(child.id);

  const childTurn = turn.startChild(agent, prompt);
  child.turn = childTurn;

  const finish = async (): Promise<string> => {
    await child.hear(prompt);
    await child.work(childTurn, (answer) => delegation().review(answer));

    const failure = childTurn.error ? ({ kind: "error", message: childTurn.error } as const) : undefined;
    const ending = {
      failure: childTurn.stopping.signal.aborted ? STOPPED_BY_USER : failure,
      keepsResult: Boolean(call.job),
    };
    return (await delegation().end(ending)) ?? "The subagent was stopped.";
  };

  if (background) {
    first.wentToBackground();
    project.background.push(finish().then(() => announceEnd(caller, child)));
    return { text: `${child.id} runs in the background.`, isFailure: false };
  }

  const stop = (): void => delegation().stop();
  turn.stopping.signal.addEventListener("abort", stop);
  const text = await finish();
  turn.stopping.signal.removeEventListener("abort", stop);

  return { text, isFailure: false };
}

/** The host's own notice says nothing of the result, so what the model reads there comes from the engine. */
async function announceEnd(caller: OpenSession, child: OpenSession): Promise<void> {
  const notice = caller.addPart(caller.addMessage("user"), "text", `${child.id} has ended.`);

  await caller.project.engine.delegations.placeResult(caller.id, child.id, notice.id);
}
