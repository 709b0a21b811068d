import { isDeepStrictEqual } from "node:util";
import { applyEdits, createScanner, findNodeAtLocation, modify, type Node, parse, parseTree } from "jsonc-parser";
import type * as z from "zod";
import { isJsonObject, type JsonObject } from "../json.js";
import { excerpt } from "../text.js";

/** The list of records in a file that people edit. `id` tells that a changed record is still the same one. */
export interface RecordList {
  key: string;
  record: z.ZodType<{ id: string }>;
}

type Identified = JsonObject & { id: string };

/** One element of the list, as it stands in the text. */
interface Entry {
  node: Node;
  /** Undefined if nothing can be made of it. */
  record: Identified | undefined;
  problems: string[];
  /** The items that were left out of the record's lists, by key. */
  badItems?: Record<string, unknown[]>;
}

/** Reads as far as the syntax allows. A bad value costs only itself, unless its record cannot do without it. */
export function readRecords(list: RecordList, text: string): { records: Identified[]; problems: string[] } {
  const entries = entriesOf(list, text);

  return {
    records: entries.flatMap(({ record }) => record ?? []),
    problems: entries.flatMap(({ problems }) => problems),
  };
}

/** Makes the text hold `wanted`. All else stays as it is written: comments, bad values and unreadable records. */
export function editRecords(list: RecordList, text: string, wanted: readonly Identified[]): string {
  const entries = entriesOf(list, text);
  const added = wanted.map((record): Identified => JSON.parse(JSON.stringify(record)));
  const take = (matches: (record: Identified) => boolean): Identified | undefined => {
    const at = added.findIndex(matches);
    return at < 0 ? undefined : added.splice(at, 1)[0];
  };

  // People copy a record with its id, so the unchanged ones are paired off first.
  const changed = entries.filter(({ record }) => record && !take((other) => isDeepStrictEqual(other, record)));

  // From the end, so that the offsets of earlier entries stay true.
  let edited = text;
  for (const entry of changed.toReversed()) {
    const successor = take(({ id }) => id === entry.record?.id);
    edited = successor
      ? withChanges(edited, [list.key, entries.indexOf(entry)], entry, successor)
      : without(edited, entry.node);
  }

  return added.reduceRight((result, record) => withFirst(list, result, record), edited);
}

export function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split("\n").length;
}

function listNode({ key }: RecordList, text: string): Node | undefined {
  const root = parseTree(text, [], { allowTrailingComma: true });

  // Of a key that is written twice, JSON takes the last.
  const property = root?.type === "object" && root.children?.findLast(({ children }) => children?.[0]?.value === key);
  const node = property ? property.children?.[1] : root;
  return node?.type === "array" ? node : undefined;
}

function entriesOf(list: RecordList, text: string): Entry[] {
  return (listNode(list, text)?.children ?? []).map((node) => entryOf(list, text, node));
}

function entryOf(list: RecordList, text: string, node: Node): Entry {
  const source = ({ offset, length }: Node): string => text.slice(offset, offset + length);
  const written: unknown = parse(source(node));

  const whole = list.record.safeParse(written);
  if (whole.success) return { node, record: whole.data, problems: [] };

  const { issues } = whole.error;
  const { rest, badItems } = withoutFaults(isJsonObject(written) ? written : {}, issues);
  const record = list.record.safeParse(rest).data;

  const problems = issues.flatMap(({ path, message }) => {
    const place = writtenPartOf(node, path);
    const value = place.length > 0 ? findNodeAtLocation(node, place) : undefined;
    if (!value) return [];

    const key = String(place[0]);
    const name = place.findLast((step) => typeof step === "string");
    const outcome = outcomeOf(record, Object.hasOwn(badItems, key) ? key : undefined);

    return `line ${lineAt(text, value.offset)}: ${name} cannot be ${excerpt(source(value), 60)} (${message}). ${outcome}`;
  });
  if (problems.length > 0) return { node, record, problems: [...new Set(problems)], badItems };

  const problem = `line ${lineAt(text, node.offset)}: ${excerpt(source(node), 60)} is incomplete. ${outcomeOf(record)}`;
  return { node, record, problems: [problem] };
}

function outcomeOf(record: Identified | undefined, listWithBadItem?: string): string {
  if (!record) return "That entry is passed over.";
  if (!listWithBadItem) return "The rest of that entry is used.";

  return `That item of ${listWithBadItem} is passed over, and the rest of the entry is used.`;
}

/** A fault in a list costs the whole item that it is in, since what is left of an item might mean something else. */
function withoutFaults(
  written: JsonObject,
  issues: readonly { path: PropertyKey[] }[],
): { rest: JsonObject; badItems: Record<string, unknown[]> } {
  const rest = { ...written };
  const badItems: Record<string, unknown[]> = {};

  for (const key of new Set(issues.map(({ path }) => String(path[0])))) {
    const value = written[key];
    const indexes = new Set(issues.filter(({ path }) => path[0] === key).map(({ path }) => path[1]));

    if (Array.isArray(value) && !indexes.has(undefined)) {
      rest[key] = value.filter((_, index) => !indexes.has(index));
      badItems[key] = value.filter((_, index) => indexes.has(index));
    } else {
      delete rest[key];
    }
  }

  return { rest, badItems };
}

/** As much of a fault's path as the text has. A schema may have made a list of a value that was written bare. */
function writtenPartOf(node: Node, path: readonly PropertyKey[]): (string | number)[] {
  const steps = path.filter((step) => typeof step !== "symbol");
  while (steps.length > 0 && !findNodeAtLocation(node, steps)) steps.pop();

  return steps;
}

function withChanges(text: string, path: (string | number)[], entry: Entry, next: Identified): string {
  const { node, record, badItems = {} } = entry;
  const options = { formattingOptions: { insertSpaces: true, tabSize: 2 } };
  const set = (current: string, at: (string | number)[], value: unknown): string =>
    applyEdits(current, modify(current, at, value, options));

  if (node.type !== "object") return set(text, path, next);

  const old: JsonObject = record ?? {};
  const keys = Object.keys({ ...old, ...next }).filter((key) => !isDeepStrictEqual(old[key], next[key]));
  const toWrite = (key: string): unknown =>
    Object.hasOwn(badItems, key) ? [next[key] ?? [], badItems[key]].flat() : next[key];

  return keys.reduce((current, key) => set(current, [...path, key], toWrite(key)), text);
}

/** Takes out an element and one comma. The library's own removal would take the comments around it too. */
function without(text: string, { offset, length, parent }: Node): string {
  const previous = parent?.children?.findLast((sibling) => sibling.offset < offset);
  const commaAfter = commaAt(text, offset + length);
  const commaBefore = previous && commaAt(text, previous.offset + previous.length);

  const comma = commaAfter ?? commaBefore;
  const shorter = comma === undefined ? text : `${text.slice(0, comma)}${text.slice(comma + 1)}`;
  const start = commaAfter === undefined && commaBefore !== undefined ? offset - 1 : offset;
  const [head, tail] = [shorter.slice(0, start), shorter.slice(start + length)];

  // An element that had its lines to itself leaves no blank one.
  const isAlone = /^[ \t]*\r?\n/.test(tail) && head.slice(head.lastIndexOf("\n") + 1).trim() === "";
  return isAlone ? head.slice(0, head.lastIndexOf("\n") + 1) + tail.slice(tail.indexOf("\n") + 1) : head + tail;
}

/** Where the next token is, if it is a comma. */
function commaAt(text: string, from: number): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(from);
  scanner.scan();

  return text[scanner.getTokenOffset()] === "," ? scanner.getTokenOffset() : undefined;
}

/** A new record goes first, where it cannot come between another one and its comment. */
function withFirst(list: RecordList, text: string, record: Identified): string {
  const { offset = 0, children = [] } = listNode(list, text) ?? {};
  const newline = text.includes("\r\n") ? "\r\n" : "\n";

  const lines = `\n${JSON.stringify(record, null, 2)}`.replaceAll("\n", `${newline}    `);
  return `${text.slice(0, offset + 1)}${lines}${children.length > 0 ? "," : ""}${text.slice(offset + 1)}`;
}
