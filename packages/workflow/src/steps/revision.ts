import { markPhases, parsePlan, phaseSections, prependPhase } from "../todo/plan.js";
import type { Phase } from "../todo/types.js";

/**
 * A new plan in which exactly the work that the earlier one had completed is marked so, whatever the planner wrote.
 * A completed phase that the planner dropped is put back at the start. For a first plan, `earlier` is empty.
 */
export function keepCompletedPhases(earlier: string, revised: string): string {
  const completed = phaseSections(earlier).filter(({ phase }) => isCompleted(phase));
  const phases = parsePlan(revised);
  const unmatched = new Set(phases);

  const take = (isSame: (phase: Phase) => boolean): boolean => {
    const found = [...unmatched].find(isSame);
    return found !== undefined && unmatched.delete(found);
  };

  // A number alone proves nothing, since new work may have taken it. With the marker, the title was only reworded.
  const dropped = completed
    .filter(({ phase: old }) => !take(({ title }) => comparable(title) === comparable(old.title)))
    .filter(({ phase: old }) => !take((phase) => phase.number === old.number && isCompleted(phase)));

  const statuses: Record<string, string> = {};
  for (const phase of phases) {
    if (!unmatched.has(phase)) statuses[phase.number] = "completed";
    else if (isCompleted(phase)) statuses[phase.number] = "not_started";
  }

  const taken = new Set(phases.map(({ number }) => number));
  const restored = dropped.map(({ phase, lines }) => {
    const number = freeNumber(phase.number, taken);
    taken.add(number);
    return { phase: { ...phase, number }, body: lines.slice(1) };
  });

  return restored.reduceRight(
    (text, { phase, body }) => prependPhase(text, phase, body),
    markPhases(revised, statuses),
  );
}

/** The planner's numbers stay, because its text refers to them. A phase that lost its own becomes 0.1, 0.2 and so on. */
function freeNumber(wanted: string, taken: ReadonlySet<string>): string {
  let number = wanted;
  for (let part = 1; taken.has(number); part++) number = `0.${part}`;

  return number;
}

function isCompleted({ status }: Phase): boolean {
  return status === "completed";
}

function comparable(title: string): string {
  return title.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
}
