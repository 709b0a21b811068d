import { appendItem, endOf, removeItem, splice } from "@idumb/core";
import type { Node } from "jsonc-parser";
import { MalformedConfig, parseConfig, valueAt, valuesOf } from "./config-tree.js";

// Each starting point (no file, a blank one, no list, an empty list) gets a layout of its own. So the text alone says
// what to restore, in any checkout, and no copy of a config, which may hold API keys, is kept.
// Every function here throws MalformedConfig for a text that cannot be edited safely.

export const CONFIG_SCHEMA = "https://opencode.ai/config.json";

/** Both OpenCodes load what is under `plugin`. Only OpenCode 2 loads what is under `plugins`. */
export type ListKey = "plugin" | "plugins";

/** An entry without its options. `index` is its place in the list under `key`. */
export type Listed = { key: ListKey; index: number; spec: string };

const ENTRY_FORMS = { plugin: '"name" or ["name", {options}]', plugins: '"name" or {"package": "name"}' };

export function listPlugins(text: string): Listed[] {
  return (["plugin", "plugins"] as const).flatMap((key) =>
    readList(text, key).entries.map(({ spec }, index) => ({ key, index, spec: spec.value as string })),
  );
}

export function hasPluginList(text: string): boolean {
  return readList(text, "plugin").list !== undefined;
}

/** Creates the list when there is none, and the whole config when the text is blank or only comments. */
export function addPlugin(text: string, spec: string, schema: string = CONFIG_SCHEMA, key: ListKey = "plugin"): string {
  const { root, list } = readList(text, key);
  const quoted = JSON.stringify(spec);

  if (list?.length === "[]".length) return splice(text, list.offset, endOf(list), `[ ${quoted} ]`);
  if (list) return appendItem(text, list, quoted);
  if (root) return appendItem(text, root, `"${key}": [${quoted}]`);

  const eol = text.includes("\r\n") ? "\r\n" : "\n";
  const config = ["{", `  "${key}": [${quoted}],`, `  "$schema": "${schema}"`, "}"].join(eol);
  const endsInComment = /\S[ \t]*$/.test(text);
  return endsInComment ? text + eol + config : text + config + eol;
}

/** The whole text of a config that did not exist. */
export function freshConfig(spec: string, schema: string, key: ListKey = "plugin"): string {
  return `${JSON.stringify({ $schema: schema, [key]: [spec] }, null, 2)}\n`;
}

/** Undoes `addPlugin` byte for byte, and works on any entry. */
export function removePlugin(
  text: string,
  index: number,
  schema: string = CONFIG_SCHEMA,
  key: ListKey = "plugin",
): string {
  const { node, spec } = entryAt(text, index, key);

  // The text was blank, or only comments.
  const lead = text.slice(0, parseConfig(text)?.offset);
  const blanks = [lead, lead.replace(/\r?\n$/, "")];
  const blank = blanks.find((start) => addPlugin(start, spec.value, schema, key) === text);
  if (blank !== undefined) return blank;

  // The list was empty.
  const start = node.offset - "[ ".length;
  const end = endOf(node) + " ]".length;
  if (text.slice(start, end) === `[ ${JSON.stringify(spec.value)} ]`) return splice(text, start, end, "[]");

  // A list that `addPlugin` created goes too, unless that would revive an earlier list under the same key.
  const result = removeItem(text, node);
  const { root, list } = readList(result, key);
  const property = list?.parent;
  const wasCreated = property && result.slice(property.offset, endOf(property)) === `"${key}": []`;
  return wasCreated && valuesOf(root, key).length === 1 ? removeItem(result, property) : result;
}

/** The entry keeps its place and its options. */
export function repointPlugin(text: string, { index, key }: Listed, spec: string): string {
  const old = entryAt(text, index, key).spec;
  return splice(text, old.offset, endOf(old), JSON.stringify(spec));
}

type EntryNodes = { node: Node; spec: Node };
type ListNodes = { root: Node | undefined; list: Node | undefined; entries: EntryNodes[] };

function entryAt(text: string, index: number, key: ListKey): EntryNodes {
  const entry = readList(text, key).entries[index];
  if (!entry) throw new RangeError(`The ${key} list has no entry ${index}.`);
  return entry;
}

function readList(text: string, key: ListKey): ListNodes {
  const root = parseConfig(text);
  const list = valueAt(root, key);
  if (list && list.type !== "array") {
    throw new MalformedConfig(`"${key}" must be a list, such as ["name"]`, text, list.offset);
  }

  const entries = (list?.children ?? []).map((node) => {
    const spec = specOf(node, key);
    if (spec?.type === "string") return { node, spec };
    throw new MalformedConfig(`a "${key}" entry must be ${ENTRY_FORMS[key]}`, text, node.offset);
  });
  return { root, list, entries };
}

function specOf(entry: Node, key: ListKey): Node | undefined {
  if (key === "plugin" && entry.type === "array") return entry.children?.[0];
  if (key === "plugins" && entry.type === "object") return valueAt(entry, "package");
  return entry;
}
