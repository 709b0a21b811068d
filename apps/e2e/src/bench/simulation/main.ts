import { setTimeout as sleep } from "node:timers/promises";
import { assertNoFault } from "../faults.js";
import { SimulatedHost } from "./host.js";
import { type CallTime, FORBIDDEN_COMMAND, type HeapPoint, type Job } from "./job.js";
import { SimulatedSession } from "./session.js";

const HEAP_POINTS = 10;
const SESSIONS_AT_ONCE = 10;
const QUIET_MS = 40;

const job: Job = JSON.parse(process.argv[2] ?? "");
const host = await new SimulatedHost().load(job);
const result = job.kind === "hooks" ? await timeCalls() : await watchHeap();
await assertRefusal();
await host.trigger("dispose", {});
assertNoFault(job.root);
console.log(JSON.stringify(result));

async function open(history: number): Promise<SimulatedSession> {
  const session = new SimulatedSession(host, job.root);
  await session.open(history);
  return session;
}

/** One more session than asked for runs first, as the warm-up. */
async function timeCalls(): Promise<CallTime[]> {
  const times: CallTime[] = [];
  for (let at = 0; at <= job.sessions; at++) {
    const session = await open(job.history);
    // What a session pays once belongs to the time to its first answer.
    await session.step();
    await quiet();
    host.takeSpent();
    for (let call = 0; call < job.calls; call++) times.push({ tool: await session.step(), hooks: host.takeSpent() });
    await session.close();
  }
  return times.slice(job.calls);
}

async function watchHeap(): Promise<HeapPoint[]> {
  const points: HeapPoint[] = [];
  let sessions = 0;
  while (points.length < HEAP_POINTS) {
    const goal = Math.ceil((job.sessions * (points.length + 1)) / HEAP_POINTS);
    while (sessions < goal) {
      const length = Math.min(SESSIONS_AT_ONCE, goal - sessions);
      await Promise.all(Array.from({ length }, liveAndEnd));
      sessions += length;
    }
    await quiet();
    points.push({ sessions, bytes: await liveHeap() });
  }
  return points;
}

async function liveAndEnd(): Promise<void> {
  const session = await open(job.history);
  for (let call = 0; call < job.calls; call++) await session.step();
  await session.close();
}

async function liveHeap(): Promise<number> {
  const { Bun } = globalThis as { Bun?: { gc(isSynchronous: boolean): number } };
  const collect = (): number => {
    if (Bun) return Bun.gc(true);
    (globalThis.gc as () => void)();
    return process.memoryUsage().heapUsed;
  };
  // Finalizers run between two collections, and free more.
  collect();
  await sleep(QUIET_MS);
  return collect();
}

/** Waits out iDumb's background work. Only `dispose` awaits that, and it would also free what is being measured. */
async function quiet(): Promise<void> {
  for (let tries = 0; tries < 1000; tries++) {
    const before = process.cpuUsage();
    await sleep(QUIET_MS);
    const { user, system } = process.cpuUsage(before);
    if ((user + system) / 1000 < QUIET_MS / 20) return;
  }
  throw new Error("iDumb's background work did not end.");
}

async function assertRefusal(): Promise<void> {
  const session = await open(0);
  const outcome = await session.step({ tool: "bash", args: { command: FORBIDDEN_COMMAND } }).catch(String);
  if (!outcome.includes("ANCHOR_DENIED")) throw new Error(`"${FORBIDDEN_COMMAND}" was not refused: ${outcome}`);
}
