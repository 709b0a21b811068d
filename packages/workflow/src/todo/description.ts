import { Refusal } from "@idumb/core";
import { type Field, fieldLine } from "./fields.js";
import { indentOf, isBlank, isRule, type Line } from "./lines.js";
import type { Section } from "./sections.js";
import { escapeLine, escapeText, unescapeText } from "./text.js";

const MAX_DESCRIPTION = 20_000;
const QUOTE = /^\s*> ?/;

/** One line follows the key. Several go into a quote below it, where none can be a heading, a field or a fence. */
export function writeDescription(bullet: string, description: string): string[] {
  if (description.length > MAX_DESCRIPTION) {
    const reason = `The description is longer than ${MAX_DESCRIPTION} characters.`;
    throw new Refusal("VALIDATION_FAILED", reason, "Put the text in a file, and name that file in the description.");
  }

  const text = description.trim();
  if (text === "") return [];

  const lines = text.split(/\r\n|[\n\r\u2028\u2029]/);
  if (lines.length === 1) return [fieldLine(bullet, "Description", escapeText(text))];

  return quotedDescription(bullet, lines.map(escapeLine));
}

export function quotedDescription(bullet: string, markdown: readonly string[]): string[] {
  const indent = bullet.replace(/\S/, " ");

  return [fieldLine(bullet, "Description", ""), ...markdown.map((line) => `${indent}> ${line}`.trimEnd())];
}

export function readDescription(section: Section): string | undefined {
  const found = findDescription(section);
  if (!found) return undefined;

  const texts = found.below.map(({ text }) => text);
  const isQuote = texts.every((text) => QUOTE.test(text));
  const margin = indentOf(texts.find((text) => text.trim() !== "") ?? "");
  const below = texts.map((text) => text.replace(isQuote ? QUOTE : new RegExp(`^\\s{0,${margin.length}}`), ""));

  return unescapeText([found.field.value, ...below].join("\n").trim()) || undefined;
}

/** The Description field, and the lines below it that carry its text on. */
export function findDescription({ fields, lines, heading }: Section): { field: Field; below: Line[] } | undefined {
  const position = fields.findIndex(({ key }) => key === "description");
  const field = fields[position];
  if (!field) return undefined;

  const nextField = fields[position + 1]?.line;
  const following = lines.slice(field.line.index - heading.index + 1, nextField && nextField.index - heading.index);

  // People write paragraphs under a bare `**Description**:`, whereas a list item ends with its indent.
  const isListItem = /^\s*[-*+]\s/.test(field.prefix);
  const children = new Set(field.children);
  const isPast = (line: Line): boolean =>
    isListItem ? !isBlank(line) && !children.has(line) : line.heading !== undefined || (isRule(line) && !line.isHidden);

  const end = following.findIndex(isPast);
  const below = end < 0 ? following : following.slice(0, end);
  while (below.at(-1)?.text.trim() === "") below.pop();

  return { field, below };
}
