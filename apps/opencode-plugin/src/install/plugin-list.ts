import { type Node, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";
import { appendItem, endOf, removeItem, splice } from "./jsonc-items.js";

const SCHEMA = "https://opencode.ai/config.json";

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

/** Creates the list when there is none, and the whole config when the text is blank or only comments. */
export function addPlugin(text: string, spec: string): string {
  const { root, list } = parse(text);
  const quoted = JSON.stringify(spec);
  if (list) return appendItem(text, list, quoted);
  if (root) return appendItem(text, root, `"plugin": [${quoted}]`);
  const eol = text.includes("\r\n") ? "\r\n" : "\n";
  const gap = /\S[ \t]*$/.test(text) ? eol : "";
  return text + gap + ["{", `  "$schema": "${SCHEMA}",`, `  "plugin": [${quoted}]`, "}", ""].join(eol);
}

/**
 * Undoes `addPlugin` byte for byte in an existing config, with one exception: a bare `"plugin": []` goes too, because
 * it cannot be told from a list that `addPlugin` created.
 */
export function removePlugin(text: string, index: number): string {
  const result = removeItem(text, entryAt(text, index).node);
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
  const source = text.replace(/^\uFEFF/, " ");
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
