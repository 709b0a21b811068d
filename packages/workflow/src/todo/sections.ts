import { excerpt, Refusal } from "@idumb/core";
import { type Field, fieldsIn } from "./fields.js";
import { type Line, type Source, scan } from "./lines.js";
import { notedNumber } from "./used-numbers.js";

/** A task as it lies in the file. */
export interface Section {
  number: number;
  title: string;
  heading: Line;
  lines: Line[];
  fields: Field[];
  status: Field;
}

/** Ends a task before the next heading does, so that the notes below it are not part of it. */
export const END_OF_TASK = "<!-- end of task -->";

const NUMBERED = /^(?:\*\*)?(?:task\s+)?#?(\d{1,15})(?:\.(?!\d)|[:)](?!\d)|\s+[-–—]\s)/i;

export function sectionsIn({ lines }: Source): Section[] {
  const headings = lines.filter((line) => line.heading && line.heading.depth <= 3);
  return headings.flatMap((heading, position) => {
    const match = heading.heading?.depth === 3 && NUMBERED.exec(heading.heading.text);
    if (!match) return [];
    const below = lines.slice(heading.index, headings[position + 1]?.index);
    const end = below.findIndex(endsTask);
    const own = end < 0 ? below : below.slice(0, end);
    const fields = fieldsIn(own);
    const status = fields.find((field) => field.key === "status");
    const rest = match.input.slice(match[0].length);
    const title = (match[0].startsWith("**") ? rest.replace("**", "") : rest).trim();
    return status ? [{ number: Number(match[1]), title, heading, lines: own, fields, status }] : [];
  });
}

export function endsTask({ text }: Line): boolean {
  return text.trimEnd() === END_OF_TASK;
}

export function findSection(source: Source, number: number): Section {
  const found = sectionsIn(source).filter((section) => section.number === number);
  refuseTwins(
    `Task ${number}`,
    found.map((section) => section.heading),
  );
  if (found[0]) return found[0];
  throw notFound(number);
}

export function notFound(number: number | string): Refusal {
  return new Refusal(
    "TASK_NOT_FOUND",
    `TODO.md has no task ${excerpt(String(number), 40)}.`,
    "Find its number in TODO.md.",
  );
}

export function refuseTwins(name: string, [first, second]: Line[]): void {
  if (!first || !second) return;
  const reason = `${name} is in TODO.md more than once, on lines ${first.index + 1} and ${second.index + 1}.`;
  throw new Refusal("BROKEN_LINK", reason, "Renumber one of them in TODO.md.");
}

/** Of every numbered heading, task or not, and of the removed tasks; 0 when there is none. */
export function highestNumber(text: string): number {
  const { lines } = scan(text);

  return lines.reduce(
    (highest, line) => Math.max(highest, Number(NUMBERED.exec(line.heading?.text ?? "")?.[1] ?? 0)),
    notedNumber(lines),
  );
}
