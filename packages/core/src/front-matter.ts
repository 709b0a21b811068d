import { parseDocument } from "yaml";
import { isJsonObject, type JsonObject } from "./json.js";

const MAX_HEADER_CHARS = 32_000;
const ENTRY = /^( *)([^\s"'#:-][^:\n]*|"[^"\n]*"|'[^'\n]*'):(?:[ \t]+(.*))?$/;

/** Never throws. What can be read is returned, and `problem` says what could not. Line ends become `\n`. */
export function splitFrontMatter(text: string): { data: Record<string, unknown>; body: string; problem?: string } {
  const whole = text.replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n");
  const opening = /^\s*---[ \t]*\n/.exec(whole);
  if (!opening) return { data: {}, body: whole };
  const rest = whole.slice(opening[0].length);
  const closing = /^---[ \t]*(?:\n|$)/m.exec(rest);
  if (!closing) return { data: {}, body: whole, problem: "The front matter has no closing --- line." };
  const body = rest.slice(closing.index + closing[0].length);
  if (closing.index > MAX_HEADER_CHARS) {
    return { data: {}, body, problem: `The front matter is over ${MAX_HEADER_CHARS} characters.` };
  }
  const header = rest.slice(0, closing.index).replace(/^[ \t]+/gm, (indent) => indent.replaceAll("\t", "  "));
  const strict = readMap(header);
  return strict ? { data: strict, body } : { ...readEachEntry(header), body };
}

function readMap(yaml: string): JsonObject | undefined {
  try {
    const document = parseDocument(yaml, { uniqueKeys: false, prettyErrors: false, logLevel: "error" });
    if (document.errors.length > 0 || document.warnings.length > 0) return undefined;
    const value: unknown = document.toJS({ maxAliasCount: 100 }) ?? {};
    // Throws on an alias that contains itself, which would trap a caller that walks the data.
    JSON.stringify(value);
    return isJsonObject(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

/** One faulty entry takes no other with it. */
function readEachEntry(header: string): { data: JsonObject; problem?: string } {
  const entries: [string, unknown][] = [];
  let problem: string | undefined;
  for (const entry of header.split(/\n(?=[^\s#-])/)) {
    const read = readMap(entry) ?? readLoosely(entry);
    if (read) entries.push(...Object.entries(read));
    else problem ??= `The front matter cannot be read at ${JSON.stringify(entry.trim().slice(0, 40))}.`;
  }
  const data = Object.fromEntries(entries);
  return problem ? { data, problem } : { data };
}

/** Takes as text the values that YAML rejects, such as `Use when: tests fail`. */
function readLoosely(entry: string): JsonObject | undefined {
  const lines = entry.trimEnd().split("\n");
  const [, , key, value] = ENTRY.exec(lines[0] ?? "") ?? [];
  if (!key || !value) return readMap(lines.map(quoteIfRejected).join("\n"));
  // An anchor or an unfinished collection was meant as structure, and text in its place would be a misreading.
  if (/^(&\w|\[[^\]]*$|\{[^}]*$)/.test(value)) return undefined;
  const text = [value, ...lines.slice(1).filter((line) => !line.startsWith("#"))].map((line) => line.trim());
  return { [key.trim()]: text.filter(Boolean).join(" ") };
}

function quoteIfRejected(line: string): string {
  const [, indent, key, value] = ENTRY.exec(line) ?? [];
  if (!key || !value || readMap(line)) return line;
  const name = /^["']/.test(key) ? key : JSON.stringify(key.trim());
  return `${indent}${name}: ${readMap(`key: ${value}`) ? value : JSON.stringify(value.trim())}`;
}
