import type { Host } from "../harness/index.js";
import { type HostRun, runHost } from "./host-run.js";
import { median } from "./stats.js";
import { figure, type Row } from "./table.js";

const ARMS = ["bare", "idumb", "control"] as const;
const PREFIX_CALLS = 100;
const TIMED_CALLS = 45;
/** The host gives memory back about ten seconds into a pause. Until then, a sixth of it can be garbage. */
const REST_SECONDS = 15;
const MAX_ADDED_CHARS = 3000;
const MAX_RATIO = 1.05;

type Round = Record<(typeof ARMS)[number], HostRun>;

export async function hostRows(host: Host, count: number): Promise<Row[]> {
  // The warm-up's times are discarded. Its counts do not depend on time.
  console.error("Host: warm-up");
  const bare = await runHost(host, false, PREFIX_CALLS);
  const idumb = await runHost(host, true, PREFIX_CALLS);
  const rounds = await roundsOf(host, "Host", count);
  const added = idumb.firstRequestChars - bare.firstRequestChars;
  return [
    {
      measure: "Characters added to the first request",
      target: `≤ ${figure(MAX_ADDED_CHARS)}`,
      result: figure(added),
      isMet: added <= MAX_ADDED_CHARS,
      detail: `bare sends ${figure(bare.firstRequestChars)}, counting messages and tools as JSON`,
    },
    {
      measure: `Prefix breaks in ${PREFIX_CALLS} calls`,
      target: "0",
      result: figure(idumb.prefixBreaks),
      isMet: idumb.prefixBreaks === 0,
      detail: `bare has ${bare.prefixBreaks}`,
    },
    ratioRow("Time per tool call", rounds, "callMs", "ms"),
    ratioRow("Time to first answer", rounds, "firstAnswerMs", "ms"),
    ratioRow(`Memory during ${TIMED_CALLS} calls`, rounds, "workingMb", "MB"),
    ratioRow("Memory at the last of them", rounds, "finalMb", "MB"),
  ];
}

export async function restingMemoryRow(host: Host, count: number): Promise<Row> {
  console.error("Memory: warm-up");
  await runHost(host, true, 1);
  const rounds = await roundsOf(host, "Memory", count, REST_SECONDS * 1000);
  return ratioRow(`Memory ${REST_SECONDS} s after ${TIMED_CALLS} calls`, rounds, "finalMb", "MB");
}

async function roundsOf(host: Host, name: string, count: number, restMs = 0): Promise<Round[]> {
  const rounds: Round[] = [];
  for (let at = 0; at < count; at++) {
    console.error(`${name}: round ${at + 1} of ${count}`);
    const first = at % ARMS.length;
    const round: Partial<Round> = {};
    for (const arm of [...ARMS.slice(first), ...ARMS.slice(0, first)])
      round[arm] = await runHost(host, arm === "idumb", TIMED_CALLS, restMs);
    rounds.push(round as Round);
  }
  return rounds;
}

/** Ratios are taken within a round, so that slow drift in the machine's speed cancels. */
function ratioRow(measure: string, rounds: readonly Round[], key: keyof HostRun, unit: string): Row {
  const ratios = (arm: keyof Round): number[] => rounds.map((round) => round[arm][key] / round.bare[key]);
  const typical = (arm: keyof Round): string => `${figure(median(rounds.map((round) => round[arm][key])), 1)} ${unit}`;
  return {
    measure,
    target: `≤ ${MAX_RATIO}×`,
    result: spread(ratios("idumb")),
    noise: spread(ratios("control")),
    isMet: median(ratios("idumb")) <= MAX_RATIO,
    detail: `bare ${typical("bare")}, iDumb ${typical("idumb")}; median (least to most) of ${rounds.length} rounds`,
  };
}

function spread(ratios: readonly number[]): string {
  return `${figure(median(ratios), 3)}× (${figure(Math.min(...ratios), 2)} to ${figure(Math.max(...ratios), 2)})`;
}
