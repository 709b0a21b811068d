import { type Host, startHost } from "../harness/index.js";
import { type HostRun, runHost, type Times } from "./host-run.js";
import { type Arm, armsFor, playRounds, type Round, ratioRow, ratiosText } from "./ratios.js";
import { figure, type Row } from "./table.js";
import { runInTurns } from "./turns-run.js";

const PREFIX_CALLS = 100;
const TIMED_CALLS = 45;
/** The host gives memory back about ten seconds into a pause. Until then, a sixth of it can be garbage. */
const REST_SECONDS = 15;
const MAX_ADDED_CHARS = 3000;

export async function hostRows(host: Host, count: number): Promise<Row[]> {
  // The warm-up's times are discarded. Its counts do not depend on time.
  console.error("Host: warm-up");
  const bare = await runHost(host, false, PREFIX_CALLS);
  const idumb = await runHost(host, true, PREFIX_CALLS);
  const whole = await wholeRounds(host, "Whole runs", count);
  const inTurns = await roundsInTurns(count);
  const added = idumb.firstRequestChars - bare.firstRequestChars;
  const timeRow = (measure: string, key: keyof Times): Row => {
    const row = ratioRow(measure, inTurns, key, "ms");
    return { ...row, detail: `${row.detail}\n  In whole runs: ${ratiosText(whole, key, "ms")}` };
  };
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
    timeRow("Time per tool call", "callMs"),
    timeRow("Time to first answer", "firstAnswerMs"),
    ratioRow(`Memory during ${TIMED_CALLS} calls`, whole, "workingMb", "MB"),
    ratioRow("Memory at the last of them", whole, "finalMb", "MB"),
  ];
}

export async function restingMemoryRow(host: Host, count: number): Promise<Row> {
  console.error("Memory: warm-up");
  await runHost(host, true, 1);
  const rounds = await wholeRounds(host, "Memory", count, REST_SECONDS * 1000);
  return ratioRow(`Memory ${REST_SECONDS} s after ${TIMED_CALLS} calls`, rounds, "finalMb", "MB");
}

/** Memory is read only here, because the host collects garbage by the clock, which a pause does not stop. */
function wholeRounds(host: Host, name: string, count: number, restMs = 0): Promise<Round<HostRun>[]> {
  return playRounds(name, count, async (arms) => {
    const round: Partial<Round<HostRun>> = {};
    for (const arm of arms) round[arm] = await runHost(host, arm === "idumb", TIMED_CALLS, restMs);
    return round as Round<HostRun>;
  });
}

async function roundsInTurns(count: number): Promise<Round<Times>[]> {
  const hosts: Round<Host> = { bare: await startHost(), idumb: await startHost(), control: await startHost() };
  const run = async (arms: readonly Arm[]): Promise<Round<Times>> => {
    const entrants = arms.map((arm) => ({ host: hosts[arm], hasIdumb: arm === "idumb" }));
    const times = await runInTurns(entrants, TIMED_CALLS);
    return Object.fromEntries(arms.map((arm, at) => [arm, times[at]])) as Round<Times>;
  };
  try {
    console.error("In turns: warm-up");
    await run(armsFor(0));
    return await playRounds("In turns", count, run);
  } finally {
    await Promise.all(Object.values(hosts).map((host) => host.stop()));
  }
}
