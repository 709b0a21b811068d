// Changes to the text of a settings file, which must be valid. All other text stays as it is.

import { isDeepStrictEqual } from "node:util";
import { getNodeValue, type Node, parseTree, stripComments } from "jsonc-parser";
import { isJsonObject } from "../json.js";
import { appendItem, endOf, removeItem, splice } from "../jsonc-items.js";
import { findKey } from "./keys.js";

type Path = readonly string[];

interface Property {
  node: Node;
  value: Node;
  /** The setting that it stands for, however it is spelled. */
  path: Path;
  /** A later property of the same name hides it, or hides its group. */
  isHidden: boolean;
}

/** No setting lies deeper than `languages.lean.plan`. */
const MAX_DEPTH = 3;

export function withSetting(original: string, path: Path, value: unknown): string {
  let text = withRoot(original);

  if (isJsonObject(value)) {
    const members = propertiesOf(text).filter((one) => one.path.length > path.length && startsWith(one.path, path));
    const dropped = members.map((one) => one.path[path.length] ?? "").filter((name) => !Object.hasOwn(value, name));

    for (const [name, held] of Object.entries(value)) text = withSetting(text, [...path, name], held);
    for (const name of new Set(dropped)) text = withoutSetting(text, [...path, name]);
    return text;
  }

  const visible = propertiesOf(text).filter(({ isHidden }) => !isHidden);
  const existing = visible.filter((one) => isDeepStrictEqual(one.path, path));
  if (existing.length > 0) return existing.reduceRight((result, one) => replaceValue(result, one.value, value), text);

  const group = visible.findLast((one) => startsWith(path, one.path));
  const parent = group?.value ?? (parseTree(text) as Node);
  const missing = path.slice(group?.path.length ?? 0);
  if (parent.type === "object") return appendItem(text, parent, propertyText(missing, value));

  return splice(text, parent.offset, endOf(parent), `{ ${propertyText(missing, value)} }`);
}

/** Removes every spelling of a setting or group, and a group that this leaves empty. */
export function withoutSetting(original: string, path: Path): string {
  let text = original;

  // From the end, so that the places still to come hold.
  for (const { node, value } of propertiesOf(text)
    .filter((one) => startsWith(one.path, path))
    .toReversed()) {
    if (value.type !== "object") text = removeKeepingComments(text, node);
  }
  if (text === original && !propertiesOf(text).some((one) => isDeepStrictEqual(one.path, path))) return text;

  for (;;) {
    const empty = propertiesOf(text).find((one) => {
      const isRelated = startsWith(one.path, path) || startsWith(path, one.path);
      return isRelated && /^\{\s*\}$/.test(sourceOf(text, one.value)) && !hasComments(text, one.node);
    });
    if (!empty) return text;

    text = removeItem(text, empty.node);
  }
}

/** In the order of the text. */
function propertiesOf(text: string): Property[] {
  const root = parseTree(text);
  return root ? propertiesIn(root, [], false) : [];
}

function propertiesIn(object: Node, above: Path, isGroupHidden: boolean): Property[] {
  if (object.type !== "object" || above.length > MAX_DEPTH) return [];

  const nodes = object.children ?? [];
  const lastByName = new Map(nodes.map((node) => [node.children?.[0]?.value, node]));

  return nodes.flatMap((node) => {
    const [name, value] = node.children as [Node, Node];
    const written = [...above, String(name.value)];
    const isHidden = isGroupHidden || lastByName.get(name.value) !== node;

    return [{ node, value, path: pathOf(written), isHidden }, ...propertiesIn(value, written, isHidden)];
  });
}

function pathOf(written: Path): Path {
  const dotted = written.join(".");

  // Inside `languages`, a name is whole even if it holds a dot.
  const isLanguage = written.length === 2 && findKey(written[0] ?? "")?.path.join() === "languages";
  if (isLanguage) return ["languages", ...written.slice(1)];

  return findKey(dotted)?.path ?? dotted.split(".");
}

function replaceValue(original: string, node: Node, value: unknown): string {
  const isLaidOut = node.type === "array" && /[\r\n]|\/\*/.test(sourceOf(original, node));
  if (!isLaidOut || !Array.isArray(value)) return splice(original, node.offset, endOf(node), valueText(value));

  // Item by item, so that each comment stays beside the item that it explains.
  let keptCount = 0;
  const dropped = (node.children ?? []).filter((item) => {
    const isKept = keptCount < value.length && getNodeValue(item) === value[keptCount];
    if (isKept) keptCount++;
    return !isKept;
  });

  let text = dropped.reduceRight(removeItem, original);
  for (const item of value.slice(keptCount)) {
    const list = propertiesOf(text).find((one) => one.value.offset === node.offset) as Property;
    text = appendItem(text, list.value, valueText(item));
  }
  return text;
}

/** Comments inside the property take its place. */
function removeKeepingComments(text: string, property: Node): string {
  const tokens = sourceOf(text, property).match(/"(?:[^"\\]|\\.)*"|\/\/[^\r\n]*\s*|\/\*[\s\S]*?\*\//g) ?? [];
  const comments = tokens.filter((token) => token.startsWith("/")).join("");
  const moved = { ...property, offset: property.offset + comments.length };
  const siblings = property.parent?.children?.map((node) => (node === property ? moved : node)) ?? [];

  const parent = { ...(property.parent as Node), children: siblings };
  return removeItem(splice(text, property.offset, property.offset, comments), Object.assign(moved, { parent }));
}

/** A file with nothing in it, or only comments, gets its object. */
function withRoot(text: string): string {
  if (parseTree(text)) return text;

  const lineEnd = /\r\n|\r|\n/.exec(text)?.[0] ?? "\n";
  const gap = text === "" || /[\r\n]$/.test(text) ? "" : lineEnd;
  return `${text}${gap}{${lineEnd}}${lineEnd}`;
}

function propertyText([name, ...below]: Path, value: unknown): string {
  return `${JSON.stringify(name)}: ${below.length > 0 ? `{ ${propertyText(below, value)} }` : valueText(value)}`;
}

function valueText(value: unknown): string {
  return Array.isArray(value) ? `[${value.map(valueText).join(", ")}]` : JSON.stringify(value);
}

function sourceOf(text: string, node: Node): string {
  return text.slice(node.offset, endOf(node));
}

function hasComments(text: string, node: Node): boolean {
  const source = sourceOf(text, node);
  return stripComments(source) !== source;
}

function startsWith(path: Path, prefix: Path): boolean {
  return prefix.every((name, index) => path[index] === name);
}
