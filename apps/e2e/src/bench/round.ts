import { setTimeout as sleep } from "node:timers/promises";
import { type Host, prefixBreaks, type Session, type Turn } from "../harness/index.js";
import { isWorking, residentMbOf } from "./process-status.js";
import { ruleFiles } from "./rules.js";
import { Scheduler } from "./scheduler.js";
import { Trial } from "./trial.js";
import { CALLS, projectFiles } from "./workload.js";

/** Shorter slices follow the machine's speed more closely, and lose more to cold caches. */
const SLICE_MS = 50;
/** OpenCode gives memory back about ten seconds into a pause. */
const REST_MS = 15_000;

export interface Measures {
  firstRequestChars: number;
  prefixBreaks: number;
  callMs: number;
  firstAnswerMs: number;
  restingMb: number;
}

export interface Pair<T> {
  bare: T;
  idumb: T;
}

interface Greeted {
  trial: Trial;
  session: Session;
  greeting: Turn;
  greetMs: number;
}

/** A host's first start creates its database, which no round should pay for. */
export async function warmUp(host: Host, hasIdumb: boolean): Promise<void> {
  const trial = await Trial.start(host, hasIdumb);
  await trial.greet();
  await trial.finish();
}

/**
 * Runs the workload bare and with iDumb, in two processes that take turns on the machine. A shared machine's speed
 * wanders by a tenth from one second to the next, and short turns give both the same speed.
 */
export async function playRound(hosts: Pair<Host>, isIdumbFirst: boolean, rules = 0): Promise<Pair<Measures>> {
  const first = await startPaused(hosts, isIdumbFirst, rules);
  const second = await startPaused(hosts, !isIdumbFirst, rules);
  // Booting is the same work in both.
  const bootMs = (first.bootMs + second.bootMs) / 2;

  const scheduler = new Scheduler();
  const greeted = await Promise.all([greet(scheduler, first), greet(scheduler, second)]);
  const callMs = await Promise.all([timeCalls(scheduler, greeted[0]), timeCalls(scheduler, greeted[1])]);

  for (const { child } of [first, second]) child.kill("SIGCONT");
  await sleep(REST_MS);

  const [ofFirst, ofSecond] = await Promise.all([
    finish(greeted[0], bootMs, callMs[0]),
    finish(greeted[1], bootMs, callMs[1]),
  ]);
  return isIdumbFirst ? { idumb: ofFirst, bare: ofSecond } : { bare: ofFirst, idumb: ofSecond };
}

async function startPaused(hosts: Pair<Host>, hasIdumb: boolean, rules: number): Promise<Trial> {
  const files = { ...projectFiles(), ...ruleFiles(rules) };
  const trial = await Trial.start(hasIdumb ? hosts.idumb : hosts.bare, hasIdumb, { files });
  trial.child.kill("SIGSTOP");
  return trial;
}

function greet(scheduler: Scheduler, trial: Trial): Promise<Greeted> {
  return scheduler.run(trial.child, async (slot) => {
    const answer = trial.greet();

    for (;;) {
      const answered = await Promise.race([answer, sleep(SLICE_MS)]);
      if (answered) return { trial, ...answered, greetMs: slot.elapsedMs() };

      // A process that waits keeps its turn, or the wait would end during the pause and go uncounted.
      if (await isWorking(trial.child.pid)) await slot.yieldTurn();
    }
  });
}

/** Gives the mean time from one request to the next. */
function timeCalls(scheduler: Scheduler, { trial, session }: Greeted): Promise<number> {
  return scheduler.run(trial.child, async (slot) => {
    const askedAt: number[] = [];

    // The pause falls where the turn waits only for the model, so it hides no other wait.
    await trial.work(session, () => {
      askedAt.push(slot.elapsedMs());
      return slot.yieldTurn();
    });
    return (Math.max(...askedAt) - Math.min(...askedAt)) / CALLS;
  });
}

async function finish({ trial, greeting, greetMs }: Greeted, bootMs: number, callMs: number): Promise<Measures> {
  const restingMb = await residentMbOf(trial.child.pid);
  await trial.finish();

  const { messages, tools } = greeting.first.body;
  return {
    firstRequestChars: JSON.stringify({ messages, tools }).length,
    prefixBreaks: prefixBreaks(trial.project.requests).length,
    callMs,
    firstAnswerMs: bootMs + greetMs,
    restingMb,
  };
}
