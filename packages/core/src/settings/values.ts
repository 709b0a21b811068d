import { type ParseError, parse } from "jsonc-parser";
import * as z from "zod";
import { IdumbError } from "../errors.js";
import { isJsonObject } from "../json.js";
import { nearest } from "../nearest.js";
import { describeIssue } from "../schemas/record.js";
import { excerpt } from "../text.js";
import { childOf, isGroup, requireKey, type SettingKey } from "./keys.js";

const MAX_CHARS = 20_000;
const YES = ["true", "yes", "on", "1"];
const NO = ["false", "no", "off", "0"];
const NUMBER = /^[+-]?(\d[\d_]*(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;
/** A glob may start with a bracket too, as `[a-z]*.pem` does. */
const MEANT_AS_JSON = /^\[(\s*["'\]]|[^,\]]*,.*\]$)/s;
/** A word that needed no quotes, so that joining it to others loses nothing. */
const PLAIN_WORD = /^[\w@%+=:,./-]+$/;

/** The value that the user's words give a setting. Throws an error that says what the setting takes. */
export function readValue(key: SettingKey, words: readonly string[]): unknown {
  const text = words.join(" ").trim();
  const { schema } = key;
  if (text.length > MAX_CHARS) throw badValue(key, text, "It is over the limit of 20,000 characters.");

  if (isGroup(key)) return checked(key, text.startsWith("{") ? readJson(key, text) : text);

  if (schema instanceof z.ZodArray) {
    const items = text === "" ? [] : words;
    return checked(key, MEANT_AS_JSON.test(text) ? readJson(key, text) : items);
  }
  if (words.length > 1 && !words.every((word) => PLAIN_WORD.test(word))) {
    throw badValue(key, text, "It takes one value, so put all of it in one pair of quotes.");
  }

  if (schema instanceof z.ZodNumber && NUMBER.test(text)) return checked(key, Number(text.replaceAll("_", "")));
  if (schema instanceof z.ZodBoolean && YES.includes(text.toLowerCase())) return true;
  if (schema instanceof z.ZodBoolean && NO.includes(text.toLowerCase())) return false;

  return checked(key, text);
}

function checked(key: SettingKey, value: unknown): unknown {
  if (isGroup(key)) return checkedGroup(key, value);

  const { schema } = key;
  const isChoice = schema instanceof z.ZodEnum && typeof value === "string";
  const result = schema.safeParse(isChoice ? value.toLowerCase() : value);
  if (result.success) return result.data;

  throw badValue(key, value, adviceFor(schema, value, result.error));
}

function checkedGroup(key: SettingKey, value: unknown): unknown {
  const name = key.path.join(".");

  if (!isJsonObject(value)) {
    const members = key.schema instanceof z.ZodObject ? Object.keys(key.schema.shape) : ["<name>"];
    const names = members.map((member) => `${name}.${member}`);
    throw badValue(key, value, `It is a group. Set ${names.join(" or ")}, or give a JSON object.`);
  }

  const entries = Object.entries(value).map(([member, held]) => {
    const child = childOf(key, member) ?? requireKey(`${name}.${member}`);
    return [child.path.at(-1), checked(child, held)];
  });
  return Object.fromEntries(entries);
}

function adviceFor(schema: z.ZodType, value: unknown, error: z.ZodError): string {
  const choices = schema instanceof z.ZodBoolean ? ["true", "false"] : schema instanceof z.ZodEnum && schema.options;

  if (choices) {
    const names = choices.map(String);
    const typed = String(value).toLowerCase();
    const meant = nearest(typed, names) ?? names.find((name) => typed.length > 2 && name.startsWith(typed));
    return `${meant ? `Did you mean ${meant}? ` : ""}Use one of: ${names.join(", ")}.`;
  }
  if (schema instanceof z.ZodNumber && typeof value !== "number") return "It takes a number, with no unit or commas.";

  return `${describeIssue(error)}.`;
}

function readJson(key: SettingKey, text: string): unknown {
  const errors: ParseError[] = [];

  try {
    const value: unknown = parse(text, errors, { allowTrailingComma: true });
    if (errors.length === 0) return value;
  } catch (error) {
    // The parser recurses, so deep nesting overflows the stack.
    if (!(error instanceof RangeError)) throw error;
  }

  const example = isGroup(key) ? '{"name": "value"}' : '["one", "two"]';
  throw badValue(key, text, `That is not valid JSON. Write it as '${example}', with the outer quotes.`);
}

function badValue({ path }: SettingKey, value: unknown, advice: string): IdumbError {
  return new IdumbError("usage", `${path.join(".")} cannot be ${excerpt(JSON.stringify(value), 60)}. ${advice}`);
}
