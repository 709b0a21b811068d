import { setTimeout as sleep } from "node:timers/promises";
import type { Host, Session } from "../harness/index.js";
import type { Times } from "./host-run.js";
import { isWorking } from "./process-status.js";
import { Rota, type Seat } from "./rota.js";
import { mean } from "./stats.js";
import { msPerCall, Trial } from "./trial.js";

/** Shorter turns follow the machine's speed more closely, and lose more to cold caches. */
const TURN_MS = 50;

/**
 * Times trials that take turns on the machine, each with a host of its own. A shared machine's speed wanders by a
 * tenth from one second to the next, which whole runs cannot average out, and short turns give all the same speed.
 */
export async function runInTurns(
  entrants: readonly { host: Host; hasIdumb: boolean }[],
  calls: number,
): Promise<Times[]> {
  const trials: Trial[] = [];
  for (const { host, hasIdumb } of entrants) {
    const trial = await Trial.start(host, hasIdumb);
    trial.child.kill("SIGSTOP");
    trials.push(trial);
  }
  // It is the same work in every trial.
  const bootMs = mean(trials.map((trial) => trial.bootMs));

  const rota = new Rota();
  const greeted = await Promise.all(trials.map((trial) => rota.run(trial.child, (seat) => greet(trial, seat))));
  const worked = await Promise.all(
    greeted.map(({ trial, session, greetMs }) =>
      rota.run(trial.child, async (seat) => {
        const askedAt: number[] = [];
        // The pause falls where the turn waits only for the model, so it hides no other wait.
        await trial.work(session, calls, () => {
          askedAt.push(seat.now());
          return seat.pass();
        });
        return { firstAnswerMs: bootMs + greetMs, callMs: msPerCall(askedAt) };
      }),
    ),
  );
  for (const { trial, session } of greeted) {
    trial.child.kill("SIGCONT");
    await trial.finish(session, calls);
  }
  return worked;
}

async function greet(trial: Trial, seat: Seat): Promise<{ trial: Trial; session: Session; greetMs: number }> {
  const greeting = trial.greet();
  for (;;) {
    const greeted = await Promise.race([greeting, sleep(TURN_MS)]);
    if (greeted) return { trial, session: greeted.session, greetMs: seat.now() };
    // A wait would end during the pause, and so go uncounted.
    if (await isWorking(trial.child.pid)) await seat.pass();
  }
}
