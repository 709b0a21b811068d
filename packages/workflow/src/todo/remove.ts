import { withValue } from "./fields.js";
import { isBlank, isRule, scan } from "./lines.js";
import { Patch } from "./patch.js";
import { findSection, highestNumber } from "./sections.js";
import { findSubtask, subtasksIn, withNumbersWritten, withSubtaskNote } from "./subtasks.js";
import { withNumberNote } from "./used-numbers.js";

/** Takes the task out, and notes its number unless a higher one remains. */
export function removeTask(text: string, number: number): string {
  const source = scan(text);
  const { lines, heading } = findSection(source, number);
  const last = lines.filter((line) => !isBlank(line)).at(-1) ?? heading;
  const previous = source.lines
    .slice(0, heading.index)
    .filter((line) => !isBlank(line))
    .at(-1);

  // A rule below the task may close its whole group, so it stays unless there is one above as well.
  const keepsRule = isRule(last) && !last.isHidden && !(previous && isRule(previous));
  const patch = new Patch(source);
  for (const line of lines) if (!keepsRule || line.index < last.index) patch.replace(line, undefined);

  const remaining = patch.toString();
  return number > highestNumber(remaining) ? withNumberNote(remaining, number) : remaining;
}

/** Takes out the checkbox's line alone. The others keep their numbers. */
export function removeSubtask(text: string, number: string): string {
  const source = scan(text);
  const { section, line } = findSubtask(source, number);
  const patch = withNumbersWritten(new Patch(source), section).replace(line, undefined);

  const indexOf = (written: string): number => Number(written.split(".")[1]);
  const isHighest = subtasksIn(section).every(({ subtask }) => indexOf(subtask.number) <= indexOf(number));
  const list = section.fields.find(({ key }) => key === "subtasks");
  if (list && isHighest) patch.replace(list.line, withValue(list, withSubtaskNote(section, list, indexOf(number))));

  return patch.toString();
}
