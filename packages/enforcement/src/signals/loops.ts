import { labelOf, listOf } from "./identity.js";
import { Recent } from "./recent.js";
import type { Finding } from "./types.js";

const NOTED_AT = 3;
const REFUSED_AT = 5;
/** The other members of the longest cycle. */
const MAX_BETWEEN = 4;

type Streak = { result: string; count: number; clock: number; news: number };
type Try = { key: string; subject: string; result: string; isFailure: boolean };

/** Counts identical results for each call. Learning something new between tries is work, and holds the count back. */
export class Loops {
  private readonly streaks = new Recent<Streak>();
  private subjects: string[] = [];
  private clock = 0;
  /** How many results so far were new. */
  private news = 0;
  private loopedAt = 0;

  isStuck(key: string): boolean {
    const streak = this.streaks.get(key);
    return streak !== undefined && streak.count >= REFUSED_AT - 1 && this.news - streak.news <= MAX_BETWEEN;
  }

  /** Forgets every count but that of `spared`. */
  reset(spared = ""): void {
    const kept = this.streaks.get(spared);
    this.streaks.clear();
    if (kept) this.streaks.set(spared, kept);
  }

  record({ key, subject, result, isFailure }: Try): Finding | undefined {
    const last = this.streaks.get(key);
    const same = last?.result === result ? last : undefined;
    const count = same ? this.countAfter(same, isFailure) : 1;
    if (!same) this.news++;
    this.streaks.set(key, { result, count, clock: ++this.clock, news: this.news });
    this.subjects = [...this.subjects.slice(-MAX_BETWEEN), subject];
    if (!same || count < NOTED_AT) return undefined;
    // Another member of this cycle may have been reported since this call's last try.
    const isReported = this.loopedAt >= same.clock || count > NOTED_AT;
    this.loopedAt = this.clock;
    if (isReported) return undefined;
    const members = this.subjects.slice(same.clock - this.clock);
    return { type: "loop", severity: 90, evidence: `Same result ${NOTED_AT} times: ${listOf(members.map(labelOf))}` };
  }

  private countAfter({ count, clock, news }: Streak, isFailure: boolean): number {
    const learned = this.news - news;
    if (count >= NOTED_AT) return learned > MAX_BETWEEN ? 1 : count + 1;
    if (this.clock - clock > MAX_BETWEEN) return 1;
    // A cycle's first lap is all new, so only the third try must follow nothing new, or one glance after a failure.
    return count === 1 || learned <= Number(isFailure) ? count + 1 : count;
  }
}
