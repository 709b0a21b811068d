import type { Directive } from "./directive.js";

const within = (part: string[], whole: string[]): boolean => part.every((term) => whole.includes(term));
const same = (one: string[], other: string[]): boolean => within(one, other) && within(other, one);
const allTerms = ({ object, scope }: Directive): string[] => [...object, ...scope];

/** Do against don't. A narrower "don't" refines a wish, while a narrower "do" breaks a ban. */
function flipsPolarity(earlier: Directive, now: Directive): boolean {
  if (earlier.wanted === now.wanted || earlier.action !== now.action || now.object.length === 0) return false;
  if (!same(earlier.object, now.object)) return false;
  return within(now.scope, earlier.scope) || (earlier.scope.length === 0 && !earlier.wanted);
}

function changesChoice(earlier: Directive, now: Directive, adjacent: boolean): boolean {
  if (!earlier.wanted || !now.wanted || now.additive) return false;
  const changed = now.choices.find(({ slot, value }) => {
    const held = earlier.choices.filter((choice) => choice.slot === slot);
    return held.length > 0 && held.every((choice) => choice.value !== value);
  });
  if (!changed) return false;
  if (now.subject.length > 0) return same(earlier.subject, now.subject) && sameOtherChoices(earlier, now, changed.slot);
  if (adjacent && (now.refersBack || (now.scope.length === 0 && now.choices.length === 1))) return true;
  // An old "it" may have meant anything, and a bare number or name says nothing of its purpose.
  const vague = (earlier.refersBack && earlier.object.length === 0) || ["name", "number"].includes(changed.slot);
  return earlier.subject.length === 0 && (adjacent || !vague) && sameOtherChoices(earlier, now, changed.slot);
}

/** A second choice that differs is a scope: "tabs in Go" and "spaces in YAML" hold together. */
function sameOtherChoices(earlier: Directive, now: Directive, slot: string): boolean {
  const others = ({ choices }: Directive): string[] =>
    choices.filter((choice) => choice.slot !== slot && choice.slot !== "number").map(({ value }) => value);
  return within(others(now), others(earlier));
}

/** "Drop Redis" undoes every instruction that chose Redis. */
function dropsChoice(earlier: Directive, now: Directive): boolean {
  if (!earlier.wanted || now.wanted || now.action !== "have" || now.subject.length > 0) return false;
  const [dropped, ...others] = now.choices;
  return others.length === 0 && earlier.choices.some(({ value }) => value === dropped?.value);
}

function givesUp(earlier: Directive, now: Directive): boolean {
  if (!earlier.wanted || !now.wanted || now.rejected.length === 0) return false;
  return (
    within(now.rejected, allTerms(earlier)) &&
    (within(earlier.object, now.rejected) || earlier.choices.some(({ value }) => now.rejected.includes(value))) &&
    within(now.scope, [...allTerms(earlier), ...now.choices.map(({ value }) => value)])
  );
}

/** `adjacent` says that `earlier` came in the message just before, where a pronoun can reach it. */
export function reverses(earlier: Directive, now: Directive, adjacent: boolean): boolean {
  return (
    flipsPolarity(earlier, now) ||
    changesChoice(earlier, now, adjacent) ||
    dropsChoice(earlier, now) ||
    givesUp(earlier, now)
  );
}
