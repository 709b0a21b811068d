import { type ParseError, parse, printParseErrorCode } from "jsonc-parser";
import * as z from "zod";
import { isJsonObject, type JsonObject } from "../json.js";
import { describeIssue } from "../schemas/record.js";
import { excerpt } from "../text.js";
import { type Layer, limitsInDamagedText, whenUnreadable } from "./damaged.js";
import { type Settings, settingsSchema } from "./schema.js";
import { simplify, unknownKeyProblem } from "./unknown-keys.js";

export interface ParsedSettings {
  settings: Settings;
  /** One sentence for each setting that was passed over. */
  problems: string[];
}

/** Never throws. A bad setting falls back to its default, and takes no other setting with it. */
export function parseSettings(text: string): ParsedSettings {
  const { given, problems } = parseLayer(text);

  return { settings: settingsSchema.parse(given), problems };
}

/** As `parseSettings`, without the defaults. */
export function parseLayer(text: string): Layer {
  try {
    return readSettings(text.replace(/^\uFEFF/, ""));
  } catch (error) {
    // The parser recurses, so deep nesting overflows the stack.
    if (!(error instanceof RangeError)) throw error;
    return whenUnreadable("it is nested too deeply");
  }
}

function readSettings(text: string): Layer {
  const errors: ParseError[] = [];
  const parsed: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const raw = parsed === undefined ? {} : parsed;
  const problems: string[] = [];
  const [error] = errors;
  let damage: string | undefined;
  if (error) {
    const line = text.slice(0, error.offset).split("\n").length;
    damage = `Line ${line} is not valid JSON (${printParseErrorCode(error.error)})`;
    problems.push(`${damage}; what can be read is used.`);
  }
  if (!isJsonObject(raw)) {
    damage ??= "The file must hold a JSON object";
    problems.push("The file must hold a JSON object; it is ignored.");
  }
  const given = keepGood(settingsSchema, isJsonObject(raw) ? raw : {}, [], problems);

  if (error) given.roles = { ...(given.roles as JsonObject), ...limitsInDamagedText(text) };
  return { given, problems, damage };
}

function keepGood(group: z.ZodObject, raw: JsonObject, path: string[], problems: string[]): JsonObject {
  const good: JsonObject = {};
  for (const [written, given] of Object.entries(raw)) {
    // The reference writes `anchors.budgetChars`, and so do people.
    const [head = "", ...tail] = written.split(".");
    const value = tail.length > 0 ? { [tail.join(".")]: given } : given;
    const key = Object.keys(group.shape).find((known) => simplify(known) === simplify(head));
    if (key === undefined) {
      const problem = unknownKeyProblem(written, raw, Object.keys(group.shape), path);
      if (problem) problems.push(problem);
      continue;
    }
    const kept = keepValue(group.shape[key], value, [...path, key], problems);
    if (kept !== undefined) good[key] = isJsonObject(kept) ? { ...(good[key] as JsonObject), ...kept } : kept;
  }
  return good;
}

function keepValue(schema: z.ZodType, value: unknown, path: string[], problems: string[]): unknown {
  const inner = schema instanceof z.ZodPrefault || schema instanceof z.ZodDefault ? schema.unwrap() : schema;
  if (isJsonObject(value) && inner instanceof z.ZodObject) return keepGood(inner, value, path, problems);
  if (isJsonObject(value) && inner instanceof z.ZodRecord) {
    const entries = Object.entries(value).map(([name, item]) => [
      name,
      keepValue(inner.valueType as z.ZodType, item, [...path, name], problems),
    ]);
    return Object.fromEntries(entries.filter(([, item]) => item !== undefined));
  }
  const result = schema.safeParse(value);
  if (result.success) return value;
  if (typeof value === "string" && schema.safeParse(value.trim().toLowerCase()).success) {
    return value.trim().toLowerCase();
  }
  const shown = excerpt(JSON.stringify(value) ?? "", 60);

  // A mistyped role was meant to limit its agent, which with no role could write.
  const fallback = path[0] === "roles" && path.length === 2 ? "reader" : undefined;
  problems.push(
    `${path.join(".")} cannot be ${shown} (${describeIssue(result.error)}); ${fallback ? `${fallback} is used` : "it is ignored"}.`,
  );
  return fallback;
}
