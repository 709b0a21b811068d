import { bucketsOf } from "../buckets.js";
import { fieldsIn } from "../todo/fields.js";
import { isBlank, isRule, type Line, scan } from "../todo/lines.js";
import { endsTask, type Section, sectionsIn } from "../todo/sections.js";
import { notedNumber, withNumberNote, withoutNumberNote } from "../todo/used-numbers.js";
import { Disagreement, keyed, mapSides, mergeKeyed, type Sides } from "./keyed.js";

/** A heading with all that stands under it. The padding above it is kept apart, since it depends on the neighbours. */
interface Part {
  padding: string[];
  lines: Line[];
  task: Section | undefined;
}

const SUBTASK = /^\s*[-*+]\s+\[[ xX]?\]\s+(\d+\.\d+|.*)/;

/** Merges task by task, and within a task field by field. Throws Disagreement. */
export function mergeTodo(texts: Sides<string>): string {
  const used = Math.max(notedNumber(scan(texts.ours).lines), notedNumber(scan(texts.theirs).lines));

  return used === 0 ? mergeParts(texts) : withNumberNote(mergeParts(mapSides(texts, withoutNumberNote)), used);
}

function mergeParts(texts: Sides<string>): string {
  const parts = mapSides(texts, partsOf);
  const sides = mapSides(parts, (side) => keyed(side, keyAgainst(parts.base, side)));

  const merged = mergeKeyed(sides, (a, b) => textOf(a.lines) === textOf(b.lines), mergePart);
  const lines = [...merged.values()].flatMap((part) => [...part.padding, ...part.lines.map(({ text }) => text)]);

  const { bom, lines: ourLines } = scan(texts.ours);
  const lineEnd = ourLines[0]?.end || "\n";
  const ending = ourLines.slice(lengthWithoutPadding(ourLines)).map(({ text }) => text);
  return bom + [...lines, ...ending].join(lineEnd) + (ourLines.at(-1)?.end ?? lineEnd);
}

function partsOf(text: string): Part[] {
  const source = scan(text);
  const tasks = new Map(sectionsIn(source).map((section) => [section.heading, section]));
  const starts = source.lines.filter(
    (line) => line.index === 0 || (line.heading && line.heading.depth <= 3) || endsTask(line),
  );

  const parts: Part[] = [];
  let padding: string[] = [];
  for (const [position, start] of starts.entries()) {
    const lines = source.lines.slice(start.index, starts[position + 1]?.index);
    const length = lengthWithoutPadding(lines);

    if (length > 0) parts.push({ padding, lines: lines.slice(0, length), task: tasks.get(start) });
    padding = lines.slice(length).map((line) => line.text);
  }
  return parts;
}

function lengthWithoutPadding(lines: Line[]): number {
  let length = lines.length;
  const isPadding = (line: Line | undefined): boolean => !!line && !line.isHidden && (isBlank(line) || isRule(line));

  while (isPadding(lines[length - 1])) length--;
  return length;
}

/** Names a side's parts. A task that the side renamed or renumbered keeps the name that it has in the base. */
function keyAgainst(base: Part[], side: Part[]): (part: Part) => string {
  const nameOf = ({ number, title }: Section): string => `task ${number} ${title}`;
  const tasksOf = (parts: Part[]): Section[] => parts.flatMap(({ task }) => task ?? []);

  const namesBefore = new Set(tasksOf(base).map(nameOf));
  const namesNow = new Set(tasksOf(side).map(nameOf));
  const gone = tasksOf(base).filter((task) => !namesNow.has(nameOf(task)));
  const goneByTitle = bucketsOf(gone, ({ title }) => title);
  const goneByNumber = bucketsOf(gone, ({ number }) => number);

  return ({ task, lines: [first, ...rest] }) => {
    if (first && endsTask(first)) return `notes ${rest.find((line) => !isBlank(line))?.text}`;
    if (!task) return first?.heading ? first.text : "";
    if (namesBefore.has(nameOf(task))) return nameOf(task);

    return nameOf(goneByTitle.get(task.title)?.[0] ?? goneByNumber.get(task.number)?.[0] ?? task);
  };
}

function mergePart(base: Part | undefined, ours: Part, theirs: Part): Part {
  const sides = mapSides({ base: base?.lines ?? [], ours: ours.lines, theirs: theirs.lines }, piecesOf);
  const disagree = (): never => {
    throw new Disagreement();
  };

  const pieces = mergeKeyed(sides, (a, b) => textOf(a) === textOf(b), disagree);
  return { ...ours, lines: [...pieces.values()].flat() };
}

/** The heading, each field and each subtask, with the lines up to the next of them. */
function piecesOf(lines: Line[]): Map<string, Line[]> {
  const fields = new Map(fieldsIn(lines).map(({ line, key }) => [line, key]));
  const pieces: { key: string; lines: Line[] }[] = [];

  for (const line of lines) {
    const subtask = line.isHidden ? undefined : SUBTASK.exec(line.text)?.[1];
    const key = pieces.length === 0 ? "" : (fields.get(line) ?? subtask);

    if (key === undefined) pieces.at(-1)?.lines.push(line);
    else pieces.push({ key, lines: [line] });
  }

  return new Map([...keyed(pieces, ({ key }) => key)].map(([key, piece]) => [key, piece.lines]));
}

function textOf(lines: Line[]): string {
  return lines.map(({ text }) => text).join("\n");
}
