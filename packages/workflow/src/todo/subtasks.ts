import { bulletOf, fieldLine, lastLineOf } from "./fields.js";
import { type Line, scan } from "./lines.js";
import { Patch } from "./patch.js";
import { joinPointer, splitPointer } from "./pointer.js";
import { findSection, notFound, refuseTwins, type Section } from "./sections.js";
import { escapeTitle, unescapeText } from "./text.js";
import type { Pointer, Subtask } from "./types.js";

const CHECKBOX = /^(\s*[-*+]\s+)\[([ xX]?)\]\s+(?:(\d{1,15})\.(\d{1,9})[.:]?(?:\s+|$))?/;

/** A checkbox that a person left unnumbered takes the next free number. */
export function subtasksIn(section: Section): { subtask: Subtask; line: Line; bullet: string; isNumbered: boolean }[] {
  const parent = section.number;
  const boxes = section.fields
    .flatMap((field) => (field.key === "subtasks" ? field.children : []))
    .flatMap((line) => {
      const match = line.isHidden ? null : CHECKBOX.exec(line.text);
      return match ? [{ line, match }] : [];
    });
  let highest = boxes.reduce((most, { match }) => Math.max(most, Number(match[4] ?? 0)), 0);
  return boxes.map(({ line, match }) => {
    const { title, ...pointer } = splitPointer(line.text.slice(match[0].length).trim());
    const number = `${parent}.${Number(match[4] ?? ++highest)}`;
    const status = match[2]?.toLowerCase() === "x" ? "completed" : "not_started";
    const subtask: Subtask = { number, level: "subtask", title: unescapeText(title), status, parent, ...pointer };
    return { subtask, line, bullet: match[1] ?? "", isNumbered: match[4] !== undefined };
  });
}

export function addSubtask(
  text: string,
  parent: number,
  subtask: { title: string } & Pointer,
): { text: string; number: string } {
  const source = scan(text);
  const section = findSection(source, parent);
  const siblings = subtasksIn(section);
  const highest = siblings.reduce((most, each) => Math.max(most, Number(each.subtask.number.split(".")[1])), 0);
  const number = `${parent}.${highest + 1}`;
  const list = section.fields.filter((field) => field.key === "subtasks").at(-1);
  const bullet = bulletOf(list ?? section.status);
  const itemBullet = siblings[0]?.bullet ?? `${bullet.replace(/\S/, " ")}- `;
  const item = `${itemBullet}[ ] ${number} ${joinPointer(escapeTitle(subtask.title), subtask)}`;
  const patch = new Patch(source);
  // Unnumbered boxes would be counted after the new one, so their numbers are written down.
  for (const each of siblings.filter(({ isNumbered }) => !isNumbered)) {
    patch.replace(each.line, each.line.text.replace("]", `] ${each.subtask.number}`));
  }
  const added = list ? [item] : [fieldLine(bullet, "Subtasks", ""), item];
  patch.addAfter(lastLineOf(list ?? section.fields.at(-1) ?? section.status), added);
  return { text: patch.toString(), number };
}

export function setSubtask(text: string, number: string, isDone: boolean): string {
  const source = scan(text);
  const parent = /^(\d+)\.\d+$/.exec(number)?.[1];
  const all = parent === undefined ? [] : subtasksIn(findSection(source, Number(parent)));
  const found = all.filter(({ subtask }) => subtask.number === number);
  refuseTwins(
    `Subtask ${number}`,
    found.map(({ line }) => line),
  );
  if (!found[0]) throw notFound(number);
  const { subtask, line } = found[0];
  if ((subtask.status === "completed") === isDone) return text;
  return new Patch(source).replace(line, line.text.replace(/\[[ xX]?\]/, isDone ? "[x]" : "[ ]")).toString();
}
