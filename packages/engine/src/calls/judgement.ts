import type { Keep, ToolUse, Workspace } from "@idumb/core";
import { type Call, noteCall, readToolUse, type Sweep, sweepOf } from "@idumb/enforcement";
import { actorOf, chainOf } from "../actors.js";
import { gatherFacts, placeOf } from "../guards/facts.js";
import { failClosed } from "../guards/fail-closed.js";
import type { Situation } from "../guards/guard.js";
import { judge } from "../guards/index.js";
import { callersOf, lineageOf } from "../lineage.js";
import { anchorsOf, type Runtime, stateOf } from "../runtime.js";
import type { OpenCall } from "../session-state.js";
import { TOOLS } from "../tools/index.js";
import { keepOf, strictest, type Verdict } from "../verdict.js";
import type { ToolCall } from "./tool-call.js";

export interface Judgement {
  /** Each guard's. */
  verdicts: Verdict[];
  /** What the call would run and write. */
  call?: Call | undefined;
  /** Set when its result may hold lines of private files. */
  sweep?: Sweep | undefined;
  facts?: Situation["facts"];
  watched?: OpenCall["watched"];
  /** The agent has made this very call before. */
  isRepeat?: boolean;
}

/** What a call would need saved, were it to run now. It does not count as a repetition. */
export async function keepOfCall(runtime: Runtime, toolCall: ToolCall): Promise<Keep | undefined> {
  const { verdicts } = await judgeToolCall(runtime, toolCall, { isWatched: false });
  return keepOf(strictest(verdicts));
}

/** Gathers the situation of a call, and asks the guards. Never rejects: see `failClosed`. */
export async function judgeToolCall(
  runtime: Runtime,
  toolCall: ToolCall,
  { isWatched = !toolCall.job }: { isWatched?: boolean } = {},
): Promise<Judgement> {
  const { workspace, faults } = runtime;
  const { session, agent, use, job, isFork } = toolCall;
  const { settings } = workspace;

  // The roles that are known at the moment of a fault decide what becomes of the call.
  const withoutGrants = { paths: [], commands: [] };
  let chain = [actorOf(agent, withoutGrants, settings)];
  const onFault = (error: unknown): Verdict => {
    faults.report("the gate", error);
    return failClosed(use, chain, error);
  };

  try {
    const above = await callersOf(runtime, session);
    chain = [agent, ...above.map((caller) => caller.agent)].map((name) => actorOf(name, withoutGrants, settings));

    const agents = await runtime.host.agents();
    chain = chainOf(agent, above, agents, settings);

    const place = placeOf(workspace.root, runtime.directory);
    const call = readToolUse(use, place, settings.gate);
    const callers = [...above.toReversed(), { session, agent }];
    const situation: Situation = { settings, callers, job, isFork, call, facts: undefined, secrets: workspace.secrets };
    situation.onProblem = (message) => faults.warn(message);

    if (call || use.kind === "move" || use.kind === "read" || use.kind === "search") {
      const anchors = await anchorsOf(runtime, await lineageOf(runtime, session));
      const profile = agents.profileOf(agent);
      const hasTool = (name: string): boolean =>
        isOffered(name, workspace, above.length > 0) && profile.hasTool?.(name) !== false;

      const known = { place, call, chain, anchors, canAskAboutStyles: profile.canAskAboutStyles };
      const facts = await gatherFacts(runtime, known, (error) => void faults.report("the gate", error));
      situation.facts = { ...facts, hasTool };
    }
    if (!isWatched) return { verdicts: await judge(use, situation, onFault), call };

    const history = stateOf(runtime, session).callHistory;
    const watched = watchedCallOf(use, call);
    const { key, isRepeat } = noteCall(history, watched);
    const verdicts = await judge(use, { ...situation, repetition: { history, watched } }, onFault);

    const sweep = situation.facts && sweepOf(use, call, situation.facts);

    return { verdicts, call, facts: situation.facts, sweep, watched: { ...watched, key }, isRepeat };
  } catch (error) {
    return { verdicts: [onFault(error)] };
  }
}

/** Whether iDumb itself leaves a tool on offer. An agent's permissions can still take it away. */
function isOffered(name: string, workspace: Workspace, isSubagent: boolean): boolean {
  const tool = TOOLS.find((candidate) => candidate.name === name);
  return !tool || (tool.isUseful(workspace) && (tool.isForSubagents || !isSubagent));
}

function watchedCallOf(use: ToolUse, call: Call | undefined): Omit<NonNullable<OpenCall["watched"]>, "key"> {
  const acts = call?.acts ?? [];

  return {
    use,
    paths: acts.flatMap(({ writes }) => writes.map(({ real }) => real)),
    sleeps: acts.some(waits),
    mayWrite: use.kind === "delegate" || acts.some(({ effect, kind }) => effect !== "reads" && kind !== "check"),
  };
}

function waits({ words: [program = "", ...rest], kind }: Call["acts"][number]): boolean {
  if (/^(?:sleep|start-sleep|wait)$/i.test(program)) return true;
  return kind === "inline" && rest.some((code) => /\b(?:sleep|setTimeout)\(/.test(code));
}
