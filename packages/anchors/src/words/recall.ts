import { withoutFiller } from "./filler.js";
import { interpret } from "./meaning.js";
import { proseOf } from "./prose.js";
import { overheadOf, render } from "./render.js";
import { select } from "./select.js";
import { unitsOf } from "./units.js";

/**
 * `messages` is what the user typed in the compacted turns, oldest first. Returns a framed block of at most
 * `budgetChars`, heading and markers included; "" when there is nothing to say or nothing fits.
 */
export function recallWords(messages: readonly string[], budgetChars: number): string {
  const units = unitsOf(withoutFiller(messages.map(proseOf)));
  if (units.length === 0 || !(budgetChars > 0)) return "";
  if (units.reduce((sum, { text }) => sum + text.length, 0) <= budgetChars) {
    const whole = render(units, units);
    if (whole.length <= budgetChars) return whole;
  }
  const kept = select(interpret(units), budgetChars - overheadOf(units));
  return kept.length === 0 ? "" : render(units, kept);
}
