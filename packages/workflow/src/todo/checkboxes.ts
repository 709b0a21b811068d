import { indentOf, isBlank, type Line, type Source } from "./lines.js";
import { sectionsIn } from "./sections.js";

export interface Checkbox {
  isTicked: boolean;
  /** Markdown, as written. A mark other than a tick, such as `[~]`, stays at its start. */
  text: string;
}

/** A checkbox that belongs to no task, with the lines that are indented below it. */
export interface ChecklistItem extends Checkbox {
  line: Line;
  body: Line[];
}

/** What follows the box must not make it a link, as in `[x](url)`. */
const CHECKBOX = /^\s*(?:(?:[-*+]|\d{1,9}[.)])\s*)?\[([^\][]?| [xX] ?|[xX] )\](?![(:[])/u;
const TICK = /^[xX✓✔✅]$/u;
const OTHER_MARK = /^[-~/>?!]$/;

export function checkboxOn({ text, isHidden }: Line): Checkbox | undefined {
  const match = isHidden ? null : CHECKBOX.exec(text);
  const rest = match && text.slice(match[0].length).trim();
  if (!match || !rest) return undefined;

  const mark = match[1]?.trim() ?? "";
  if (OTHER_MARK.test(mark)) return { isTicked: false, text: `[${mark}] ${rest}` };

  return mark === "" || TICK.test(mark) ? { isTicked: mark !== "", text: rest } : undefined;
}

export function indentWidth({ text }: Line): number {
  return indentOf(text).replaceAll("\t", "    ").length;
}

export function checklistIn(source: Source): ChecklistItem[] {
  const inTasks = new Set(sectionsIn(source).flatMap(({ lines }) => lines));
  const items: ChecklistItem[] = [];
  let open: ChecklistItem | undefined;

  for (const line of source.lines) {
    const isBelow = open && !line.heading && (isBlank(line) || indentWidth(line) > indentWidth(open.line));
    if (isBelow) {
      open?.body.push(line);
      continue;
    }

    const checkbox = inTasks.has(line) ? undefined : checkboxOn(line);
    open = checkbox && { ...checkbox, line, body: [] };
    if (open) items.push(open);
  }

  for (const { body } of items) while (body.at(-1)?.text.trim() === "") body.pop();
  return items;
}
