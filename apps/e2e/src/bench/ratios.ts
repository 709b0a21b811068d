import { median, medianInterval } from "./stats.js";
import { figure, type Row } from "./table.js";

const ARMS = ["bare", "idumb", "control"] as const;
const MAX_RATIO = 1.05;

/** `control` is bare too, and shows the noise. */
export type Arm = (typeof ARMS)[number];
export type Round<Result> = Record<Arm, Result>;
type Rounds<Key extends string> = readonly Round<Record<Key, number>>[];

/** Each arm takes each place in turn. */
export function armsFor(round: number): Arm[] {
  const first = round % ARMS.length;
  return [...ARMS.slice(first), ...ARMS.slice(0, first)];
}

export async function playRounds<Result>(
  name: string,
  count: number,
  play: (arms: readonly Arm[]) => Promise<Result>,
): Promise<Result[]> {
  const rounds: Result[] = [];
  for (let at = 0; at < count; at++) {
    console.error(`${name}: round ${at + 1} of ${count}`);
    rounds.push(await play(armsFor(at)));
  }
  return rounds;
}

export function ratioRow<Key extends string>(measure: string, rounds: Rounds<Key>, key: Key, unit: string): Row {
  const [idumb, control] = [ratiosOf(rounds, key, "idumb"), ratiosOf(rounds, key, "control")];
  return {
    measure,
    target: `≤ ${MAX_RATIO}×`,
    result: withRange(idumb),
    noise: withRange(control),
    isMet: median(idumb) <= MAX_RATIO,
    detail: `median (least to most) of ${rounds.length} rounds; ${ratiosText(rounds, key, unit)}`,
  };
}

/** The medians, and how sure each is. */
export function ratiosText<Key extends string>(rounds: Rounds<Key>, key: Key, unit: string): string {
  const bare = figure(median(rounds.map((round) => round.bare[key])), 1);
  const [idumb, control] = [ratiosOf(rounds, key, "idumb"), ratiosOf(rounds, key, "control")];
  return `bare ${bare} ${unit}, iDumb ${withInterval(idumb)}, bare again ${withInterval(control)}`;
}

/** Ratios are taken within a round, so that slow drift in the machine's speed cancels. */
function ratiosOf<Key extends string>(rounds: Rounds<Key>, key: Key, arm: Arm): number[] {
  return rounds.map((round) => round[arm][key] / round.bare[key]);
}

function withRange(ratios: readonly number[]): string {
  return `${figure(median(ratios), 3)}× (${figure(Math.min(...ratios), 2)} to ${figure(Math.max(...ratios), 2)})`;
}

function withInterval(ratios: readonly number[]): string {
  const interval = medianInterval(ratios)?.map((end) => figure(end, 3));
  return `${figure(median(ratios), 3)}×${interval ? ` (95% interval ${interval.join(" to ")})` : ""}`;
}
