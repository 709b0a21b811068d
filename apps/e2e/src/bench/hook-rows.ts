import type { Host } from "../harness/index.js";
import { playRounds } from "./ratios.js";
import { runSampled } from "./sampled-run.js";
import { type Engine, simulate } from "./simulate.js";
import type { CallTime } from "./simulation/job.js";
import { mean, median, quantile } from "./stats.js";
import { figure, type Row, table } from "./table.js";

const CALLS_PER_ROUND = 150;
const MAX_MS = 1;
const SIZES = [
  { name: "small session", maxMs: MAX_MS, history: 0, anchors: 5, tasks: 10, calls: 30 },
  {
    name: "2,000 messages, 1,000 anchors, 5,000 tasks",
    maxMs: 5,
    history: 2000,
    anchors: 1000,
    tasks: 5000,
    calls: 75,
  },
];

export async function hookRows(host: Host, engine: Engine, rounds: number, isProfiled: boolean): Promise<Row[]> {
  const rows: Row[] = [];
  for (const { name, maxMs, ...size } of SIZES) {
    console.error(`Hooks: ${name}`);
    const sessions = (rounds * CALLS_PER_ROUND) / size.calls;
    const times = await simulate<CallTime[]>(host, engine, { kind: "hooks", sessions, ...size });
    const totals = times.map(total);
    const p99 = quantile(totals, 0.99);
    rows.push({
      measure: `Simulated hook time per call, ${name}`,
      target: `p99 ≤ ${maxMs} ms`,
      result: `p50 ${figure(median(totals), 2)} ms, p99 ${figure(p99, 2)} ms`,
      isMet: p99 <= maxMs,
      detail: `${figure(times.length)} calls, each session's first left out${isProfiled ? `\n\n${profile(times)}\n` : ""}`,
    });
  }
  return rows;
}

export async function sampledRow(host: Host, rounds: number): Promise<Row> {
  const runs = await playRounds("Sampled", rounds, () => runSampled(host, CALLS_PER_ROUND));
  const times = runs.flatMap((run) => run.slice(1));
  const p99 = quantile(times, 0.99);
  return {
    measure: "Hook time per call, sampled in OpenCode",
    target: `p99 ≤ ${MAX_MS} ms`,
    result: `p50 ${figure(median(times), 1)} ms, p99 ${figure(p99, 1)} ms`,
    isMet: p99 <= MAX_MS,
    detail: `mean ${figure(mean(times), 2)} ms over ${figure(times.length)} calls, each session's first left out`,
  };
}

function total({ hooks }: CallTime): number {
  return Object.values(hooks).reduce((sum, ms) => sum + ms, 0);
}

function profile(times: readonly CallTime[]): string {
  const line = (name: string, samples: number[]): string[] => [
    name,
    ...[0.5, 0.99, 1].map((share) => figure(quantile(samples, share), 3)),
  ];
  const timesIn = (hook: string): number[] => times.map(({ hooks }) => hooks[hook] ?? 0);
  const hooks = [...new Set(times.flatMap((time) => Object.keys(time.hooks)))];
  const tools = [...new Set(times.map(({ tool }) => tool))];
  return table(
    ["Milliseconds per call", "p50", "p99", "Most"],
    [
      ...hooks.map((hook) => line(hook, timesIn(hook))),
      ...tools.map((tool) => line(`all hooks, ${tool}`, times.filter((time) => time.tool === tool).map(total))),
    ],
  );
}
