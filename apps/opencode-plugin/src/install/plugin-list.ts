import { type Node, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";
import { appendItem, endOf, removeItem, splice } from "./jsonc-items.js";

// Each starting point (no file, a blank one, no list, an empty list) gets a layout of its own. So the text alone says
// what to restore, in any checkout, and no copy of a config, which may hold API keys, is kept.

export const CONFIG_SCHEMA = "https://opencode.ai/config.json";
/** OpenCode fills in `{env:NAME}` and `{file:path}` before it parses, so one may stand unquoted for a value. */
const TEXT_OR_PLACEHOLDER = /"(?:\\.|[^"\\\n])*"|\/\/.*|\/\*[\s\S]*?\*\/|\{(?:env|file):[^}\n]+\}/g;

/** Thrown by every function here for a text that cannot be edited safely. */
export class MalformedConfig extends Error {
  readonly line: number;

  constructor(problem: string, text: string, offset: number) {
    super(problem);
    this.line = text.slice(0, offset).split(/\r\n|\r|\n/).length;
  }
}

/** The spec of each entry of the `plugin` list, without its options. */
export function listPlugins(text: string): string[] {
  return parse(text).entries.map(({ spec }) => spec.value as string);
}

export function hasPluginList(text: string): boolean {
  return parse(text).list !== undefined;
}

/** Creates the list when there is none, and the whole config when the text is blank or only comments. */
export function addPlugin(text: string, spec: string, schema: string = CONFIG_SCHEMA): string {
  const { root, list } = parse(text);
  const quoted = JSON.stringify(spec);
  if (list?.length === "[]".length) return splice(text, list.offset, endOf(list), `[ ${quoted} ]`);
  if (list) return appendItem(text, list, quoted);
  if (root) return appendItem(text, root, `"plugin": [${quoted}]`);
  const eol = text.includes("\r\n") ? "\r\n" : "\n";
  const config = ["{", `  "plugin": [${quoted}],`, `  "$schema": "${schema}"`, "}"].join(eol);
  return /\S[ \t]*$/.test(text) ? text + eol + config : text + config + eol;
}

/** The whole text of a config that did not exist. */
export function freshConfig(spec: string, schema: string): string {
  return `${JSON.stringify({ $schema: schema, plugin: [spec] }, null, 2)}\n`;
}

/** Undoes `addPlugin` byte for byte, and works on any entry. */
export function removePlugin(text: string, index: number, schema: string = CONFIG_SCHEMA): string {
  const { node, spec } = entryAt(text, index);
  const lead = text.slice(0, parse(text).root?.offset);
  const blank = [lead, lead.replace(/\r?\n$/, "")].find((start) => addPlugin(start, spec.value, schema) === text);
  if (blank !== undefined) return blank;
  const [start, end] = [node.offset - "[ ".length, endOf(node) + " ]".length];
  if (text.slice(start, end) === `[ ${JSON.stringify(spec.value)} ]`) return splice(text, start, end, "[]");

  const result = removeItem(text, node);
  const { list, isShadowing } = parse(result);
  const property = list?.parent;
  const isBare = property && result.slice(property.offset, endOf(property)) === '"plugin": []';
  return isBare && !isShadowing ? removeItem(result, property) : result;
}

/** The entry keeps its place and its options. */
export function repointPlugin(text: string, index: number, spec: string): string {
  const old = entryAt(text, index).spec;
  return splice(text, old.offset, endOf(old), JSON.stringify(spec));
}

type Entry = { node: Node; spec: Node };
type Parsed = { root?: Node; list?: Node; entries: Entry[]; isShadowing?: boolean };

function entryAt(text: string, index: number): Entry {
  const entry = parse(text).entries[index];
  if (!entry) throw new RangeError(`The plugin list has no entry ${index}.`);
  return entry;
}

function parse(text: string): Parsed {
  // A space in place of the byte order mark keeps every offset true.
  const source = text
    .replace(/^\uFEFF/, " ")
    .replace(TEXT_OR_PLACEHOLDER, (found) => (found.startsWith("{") ? "0".padEnd(found.length) : found));
  const errors: ParseError[] = [];
  const root = parseTree(source, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [error] = errors;
  if (error) {
    const words = printParseErrorCode(error.error).replace(/(?<=[a-z])(?=[A-Z])/g, " ");
    throw new MalformedConfig(`invalid JSON (${words.toLowerCase()})`, text, error.offset);
  }
  if (!root) return { entries: [] };
  if (root.type !== "object") throw new MalformedConfig("the config must be an object, { … }", text, root.offset);

  // Of repeated keys, OpenCode reads the last.
  const properties = root.children?.filter((property) => property.children?.[0]?.value === "plugin") ?? [];
  const list = properties.at(-1)?.children?.[1];
  if (!list) return { root, entries: [] };
  if (list.type !== "array") throw new MalformedConfig('"plugin" must be a list, such as ["name"]', text, list.offset);
  const entries = (list.children ?? []).map((node): Entry => {
    const spec = node.type === "array" ? node.children?.[0] : node;
    if (spec?.type === "string") return { node, spec };
    throw new MalformedConfig('a "plugin" entry must be "name" or ["name", {options}]', text, node.offset);
  });
  return { root, list, entries, isShadowing: properties.length > 1 };
}
