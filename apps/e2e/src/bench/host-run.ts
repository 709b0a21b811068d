import { setTimeout as sleep } from "node:timers/promises";
import { type Host, prefixBreaks } from "../harness/index.js";
import { residentMbOf } from "./process-status.js";
import { mean } from "./stats.js";
import { msPerCall, Trial } from "./trial.js";

export interface Times {
  firstAnswerMs: number;
  callMs: number;
}

export interface HostRun extends Times {
  firstRequestChars: number;
  prefixBreaks: number;
  /** The mean of a reading at each call. One reading alone swings by a sixth, between two of the host's collections. */
  workingMb: number;
  /** One reading, `restMs` after the last call. */
  finalMb: number;
}

/** One trial, which has the machine to itself and is never paused. */
export async function runHost(host: Host, hasIdumb: boolean, calls: number, restMs = 0): Promise<HostRun> {
  const trial = await Trial.start(host, hasIdumb);
  const opened = performance.now();
  const { session, greeting } = await trial.greet();
  const firstAnswerMs = trial.bootMs + performance.now() - opened;

  const askedAt: number[] = [];
  const readings: Promise<number>[] = [];
  await trial.work(session, calls, () => {
    askedAt.push(performance.now());
    readings.push(residentMbOf(trial.child.pid));
  });
  await sleep(restMs);
  const finalMb = await residentMbOf(trial.child.pid);
  const workingMb = mean(await Promise.all(readings));
  await trial.finish(session, calls);

  const { messages, tools } = greeting.first.body;
  return {
    firstRequestChars: JSON.stringify({ messages, tools }).length,
    prefixBreaks: prefixBreaks(trial.project.requests).length,
    firstAnswerMs,
    callMs: msPerCall(askedAt),
    workingMb,
    finalMb,
  };
}
