import { dependenciesIn, holdsDependencies } from "./dependencies.js";
import { withValue } from "./fields.js";
import { scan } from "./lines.js";
import { Patch } from "./patch.js";
import { sectionsIn } from "./sections.js";
import { subtasksIn } from "./subtasks.js";

/** What changes in one task. `links` gives the new number for each parent or dependency that has one. */
export interface Renumbering {
  number: number | undefined;
  links: ReadonlyMap<number, number>;
}

/** A number that is no part of a date, a range or a subtask's number. */
const LONE_NUMBER = /(?<![\w./-])\d+(?![\w/-]|\.\d)/g;

/** `changes` is by the line of each task's heading, since the old numbers do not tell the tasks apart. */
export function renumberTasks(text: string, changes: ReadonlyMap<number, Renumbering>): string {
  const source = scan(text);
  const patch = new Patch(source);

  for (const section of sectionsIn(source)) {
    const { heading, fields } = section;
    const change = changes.get(heading.index + 1);
    if (!change) continue;

    if (change.number !== undefined) {
      const numbered = subtasksIn(section).flatMap(({ line, isNumbered }) => (isNumbered ? [line] : []));
      for (const line of [heading, ...numbered]) patch.replace(line, line.text.replace(/\d+/, String(change.number)));
    }

    for (const field of fields.filter((one) => holdsDependencies(one) || one.key === "parent")) {
      const value = relink(field.value, change.links);
      if (value !== field.value) patch.replace(field.line, withValue(field, value));

      for (const item of field.children) {
        const [, bullet = "", rest = ""] = /^(\s*(?:[-*+]\s)?)(.*)$/.exec(item.text) ?? [];
        patch.replace(item, bullet + relink(rest, change.links));
      }
    }
  }

  return patch.toString();
}

/** Keeps the wording where that gives the right numbers. A range is written out. */
function relink(written: string, links: ReadonlyMap<number, number>): string {
  const numbersIn = (text: string): number[] => dependenciesIn(text.replace(/^epic\b/i, "task"));
  const before = numbersIn(written);
  if (!before.some((number) => links.has(number))) return written;

  const wanted = before.map((number) => links.get(number) ?? number).join(", ");
  const reworded = written.replace(LONE_NUMBER, (digits) => String(links.get(Number(digits)) ?? digits));
  return numbersIn(reworded).join(", ") === wanted ? reworded : wanted;
}
