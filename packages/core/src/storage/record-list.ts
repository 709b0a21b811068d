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

  const faults = new Map(whole.error.issues.map(({ path, message }) => [String(path[0]), message]));
  const rest = isJsonObject(written) && Object.entries(written).filter(([key]) => !faults.has(key));
  const record = rest ? list.record.safeParse(Object.fromEntries(rest)).data : undefined;

  const outcome = record ? "The rest of that entry is used." : "That entry is passed over.";
  const problems = [...faults].flatMap(([key, message]) => {
    const value = findNodeAtLocation(node, [key]);
    return value
      ? `line ${lineAt(text, value.offset)}: ${key} cannot be ${excerpt(source(value), 60)} (${message}). ${outcome}`
      : [];
  });
  if (problems.length > 0) return { node, record, problems };

  const problem = `line ${lineAt(text, node.offset)}: ${excerpt(source(node), 60)} is incomplete. ${outcome}`;
  return { node, record, problems: [problem] };
}

function withChanges(text: string, path: (string | number)[], { node, record }: Entry, next: Identified): string {
  const options = { formattingOptions: { insertSpaces: true, tabSize: 2 } };
  const set = (current: string, at: (string | number)[], value: unknown): string =>
    applyEdits(current, modify(current, at, value, options));

  if (node.type !== "object") return set(text, path, next);

  const old: JsonObject = record ?? {};
  const keys = Object.keys({ ...old, ...next }).filter((key) => !isDeepStrictEqual(old[key], next[key]));
  return keys.reduce((current, key) => set(current, [...path, key], next[key]), text);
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
