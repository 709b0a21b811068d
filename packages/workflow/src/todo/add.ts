import { writeDescription } from "./description.js";
import { checkedKey, fieldLine } from "./fields.js";
import { isBlank, isRule, type Line, scan } from "./lines.js";
import { Patch } from "./patch.js";
import { writePlace } from "./pointer.js";
import { escapeText, escapeTitle } from "./text.js";
import type { NewTask } from "./types.js";

/** Adds the task last under its priority's heading, or else at the end. `number` must be unused. */
export function addTask(text: string, number: number, task: NewTask): string {
  const added = ["", ...linesOf(number, task)];
  const source = scan(text);
  const { lines, closer } = source;
  const last = lines.at(-1);
  if (!last) return `${source.bom}# TODO\n${added.join("\n")}\n`;

  const group = groupOf(lines, task.priority);
  let stop = group ?? lines.length;
  if (closer && stop === lines.length) return new Patch(source).addAfter(last, [closer, ...added]).toString();
  const isPadding = (line: Line | undefined): boolean =>
    line !== undefined && !line.isHidden && (isBlank(line) || (group !== undefined && isRule(line)));
  while (stop > 1 && isPadding(lines[stop - 1])) stop--;
  const next = lines[stop];
  if (next && !isBlank(next)) added.push("");
  return new Patch(source).addAfter(lines[stop - 1] ?? last, added).toString();
}

/** The index of the first line past the priority's group. */
function groupOf(lines: Line[], priority: string | undefined): number | undefined {
  const level = /^\s*(high|medium|low)\b/i.exec(priority ?? "")?.[1];
  if (!level) return undefined;
  const name = new RegExp(`^[^a-z0-9]*${level}[\\s-]+priority\\b`, "i");
  const start = lines.find(({ heading }) => heading && heading.depth <= 3 && name.test(heading.text));
  if (!start?.heading) return undefined;
  const { depth } = start.heading;
  const endsGroup = ({ heading }: Line): boolean =>
    heading !== undefined && heading.depth <= depth && !(heading.depth === 3 && /^\d/.test(heading.text));
  return lines.find((line) => line.index > start.index && endsGroup(line))?.index ?? lines.length;
}

function linesOf(number: number, task: NewTask): string[] {
  const values: [string, string | undefined][] = [
    ["Status", "[NOT STARTED]"],
    ["Type", task.isEpic ? "epic" : undefined],
    ["Parent", task.parent?.toString()],
    ["Priority", task.priority],
    ["Language", task.language],
    ["Dependencies", task.dependencies?.join(", ")],
    ["File", writePlace(task)],
    ["Agent", task.agent],
    ...Object.entries(task.fields ?? {}).map(([key, value]): [string, string] => [checkedKey(key), value]),
  ];
  const fields = values.flatMap(([key, value]) => (value ? [fieldLine("- ", key, escapeText(value))] : []));
  return [`### ${number}. ${escapeTitle(task.title)}`, ...fields, ...writeDescription("- ", task.description ?? "")];
}
