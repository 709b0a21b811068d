import { frame, plural } from "@idumb/core";
import type { Unit } from "./units.js";

const HEADING =
  "The user's earlier messages, verbatim, oldest first. They were already acted on. Standing rules still apply; later words win.";
/** The most that can stand between two kept sentences. */
const WIDEST_GAP = " …\n\n…\n\n> … ";

/** What joins a sentence to the one typed just before it. Quoting every line keeps typed text from posing as ours. */
function jointOf(previous: Unit, unit: Unit): string {
  if (previous.message !== unit.message) return "\n\n> ";
  return unit.opensLine ? "\n> " : "";
}

/** What stands for the units strictly between positions `from` and `to`, either of which may lie outside `all`. */
function gapOf(all: readonly Unit[], from: number, to: number): string {
  const [before, after] = [all[from], all[to]];
  if (before && before.message === after?.message) return after.opensLine ? " …\n> " : " … ";
  const skipped = all.slice(from + 1, to).map(({ message }) => message);
  return [
    skipped.some((message) => message === before?.message) ? " …" : "",
    skipped.some((message) => message !== before?.message && message !== after?.message) ? "\n\n…" : "",
    after ? "\n\n> " : "",
    skipped.some((message) => message === after?.message) ? "… " : "",
  ].join("");
}

function block(body: string, leftOut: number): string {
  const note = leftOut === 0 ? "" : `\n\n(${plural(leftOut, "sentence")} left out at …)`;
  return frame("USER-WORDS", HEADING + body + note);
}

/** At least what `unit` adds to the block. `previous` is the unit just before it, if that is kept too. */
export function costOf(unit: Unit, previous: Unit | undefined): number {
  return unit.text.length + (previous ? jointOf(previous, unit) : WIDEST_GAP).length;
}

/** At least the length of everything in a block that `costOf` does not count. */
export function overheadOf(all: readonly Unit[]): number {
  return block(" …\n\n…", all.length).length;
}

export function render(all: readonly Unit[], kept: readonly Unit[]): string {
  let body = "";
  let previous: Unit | undefined;
  for (const unit of kept) {
    if (previous?.at === unit.at - 1) body += jointOf(previous, unit) + unit.text;
    else body += gapOf(all, previous?.at ?? -1, unit.at) + (unit.opensLine ? unit.text : unit.text.trimStart());
    previous = unit;
  }
  return block(body + gapOf(all, previous?.at ?? -1, all.length), all.length - kept.length);
}
