import { setTimeout as sleep } from "node:timers/promises";
import { call, type Host, prefixBreaks } from "../harness/index.js";
import { assertNoFault } from "./faults.js";
import { residentMbOf } from "./memory.js";
import { callAt, PROMPT, projectFiles } from "./workload.js";

const IDUMB_TOOLS = 5;

export interface HostRun {
  firstRequestChars: number;
  prefixBreaks: number;
  firstAnswerMs: number;
  callMs: number;
  /** The mean of a reading at each call. One reading alone swings by a sixth, between two of the host's collections. */
  workingMb: number;
  /** One reading, `restMs` after the last call. */
  finalMb: number;
}

/** In a new process and project: one plain answer, then one turn of tool calls. */
export async function runHost(host: Host, idumb: boolean, calls: number, restMs = 0): Promise<HostRun> {
  const project = await host.project({ idumb, files: projectFiles() });
  const started = performance.now();
  const session = await project.session();
  const greeting = await session.say("Hello");
  const firstAnswerMs = performance.now() - started;

  const { pid } = (await host.server()).process.child;
  const askedAt: number[] = [];
  const readings: Promise<number>[] = [];
  const turn = await session.say(PROMPT, {
    replies: (_, index) => {
      askedAt.push(performance.now());
      readings.push(residentMbOf(pid));
      const { tool, args } = callAt(project.root, index);
      return index < calls ? call(tool, args) : "Done.";
    },
  });
  await sleep(restMs);
  const finalMb = await residentMbOf(pid);
  const workingMb = (await Promise.all(readings)).reduce((sum, mb) => sum + mb) / readings.length;

  const states = (await session.messages()).flatMap(({ parts }) => parts.flatMap(({ state }) => state ?? []));
  const failure = greeting.error ?? turn.error ?? states.find(({ status }) => status !== "completed")?.error;
  if (failure || states.length !== calls) throw new Error(`${states.length} of ${calls} calls were made: ${failure}`);
  const offered = greeting.first.tools.filter((tool) => tool.startsWith("idumb_"));
  if (offered.length !== (idumb ? IDUMB_TOOLS : 0)) throw new Error(`iDumb's tools on offer were [${offered}].`);
  await host.release();
  await host.kill();
  assertNoFault(project.root);

  const { messages, tools } = greeting.first.body;
  return {
    firstRequestChars: JSON.stringify({ messages, tools }).length,
    prefixBreaks: prefixBreaks(project.requests).length,
    firstAnswerMs,
    callMs: (Math.max(...askedAt) - Math.min(...askedAt)) / calls,
    workingMb,
    finalMb,
  };
}
