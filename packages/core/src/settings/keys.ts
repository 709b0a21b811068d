import * as z from "zod";
import { IdumbError } from "../errors.js";
import { isJsonObject } from "../json.js";
import { nearest } from "../nearest.js";
import { excerpt } from "../text.js";
import { settingsSchema } from "./schema.js";
import { simplify } from "./unknown-keys.js";

/** A setting, or a group of them such as `budget` or `roles`. */
export interface SettingKey {
  /** In the schema's spelling. The name of an agent or a language is one step, even if it holds a dot. */
  path: string[];
  /** Without its default. */
  schema: z.ZodType;
  meaning?: string | undefined;
}

export const ALL_SETTINGS: SettingKey = { path: [], schema: settingsSchema };

/** The setting of this dotted name, in any spelling that a file may use. */
export function findKey(name: string): SettingKey | undefined {
  const words = name.split(".");
  let key: SettingKey | undefined = ALL_SETTINGS;

  while (key && words.length > 0) {
    const count = key.schema instanceof z.ZodRecord ? wordsInName(key.schema, words) : 1;
    key = childOf(key, words.splice(0, count).join("."));
  }
  return key;
}

/** As `findKey`, but throws an error that names the nearest setting. */
export function requireKey(name: string): SettingKey {
  const key = findKey(name.trim());
  if (key) return key;

  const meant = meantBy(name.trim());
  const advice = meant.length > 0 ? `Did you mean ${meant.join(" or ")}?` : "`idumb config` lists them.";
  throw new IdumbError("usage", `${excerpt(name, 80) || '""'} is not a setting. ${advice}`);
}

export function childOf({ path, schema }: SettingKey, name: string): SettingKey | undefined {
  if (schema instanceof z.ZodRecord) {
    const isName = name.trim() !== "" && name !== "__proto__";
    return isName ? { path: [...path, name], schema: bare(schema.valueType as z.ZodType) } : undefined;
  }
  if (!(schema instanceof z.ZodObject)) return undefined;

  const known = Object.keys(schema.shape).find((key) => simplify(key) === simplify(name));
  if (known === undefined) return undefined;

  const member: z.ZodType = schema.shape[known];
  return { path: [...path, known], schema: bare(member), meaning: member.description };
}

export function isGroup({ schema }: SettingKey): boolean {
  return schema instanceof z.ZodObject || schema instanceof z.ZodRecord;
}

/** The single settings at or under `key`. A record has those that `values` names, or else stands for itself. */
export function keysUnder(key: SettingKey, values: unknown): SettingKey[] {
  const { path, schema } = key;
  const held = schema instanceof z.ZodObject ? schema.shape : valueAt(values, path);
  const names = isJsonObject(held) ? Object.keys(held) : [];
  const children = names.flatMap((name) => childOf(key, name) ?? []);

  return children.length > 0 ? children.flatMap((child) => keysUnder(child, values)) : [key];
}

export function valueAt(values: unknown, path: readonly string[]): unknown {
  return path.reduce(
    (held, name) => (isJsonObject(held) && Object.hasOwn(held, name) ? held[name] : undefined),
    values,
  );
}

/** How many words make the name of a record's entry: all in `roles.my.agent`, but not the last in `languages.lean.plan`. */
function wordsInName(record: z.ZodRecord, words: string[]): number {
  return record.valueType instanceof z.ZodObject ? Math.max(1, words.length - 1) : words.length;
}

function bare(schema: z.ZodType): z.ZodType {
  const isWrapped =
    schema instanceof z.ZodPrefault || schema instanceof z.ZodDefault || schema instanceof z.ZodOptional;

  return isWrapped ? bare(schema.unwrap() as z.ZodType) : schema;
}

function meantBy(typed: string): string[] {
  const [first = "", ...rest] = typed.split(".");
  const groups = Object.keys(settingsSchema.shape);
  const group = nearest(first, groups);

  const inGroup = [group, ...rest].join(".");
  if (group && findKey(inGroup)) return [inGroup];

  const language = group === "languages" ? { languages: { [rest.slice(0, -1).join(".")]: {} } } : {};
  const names = keysUnder(ALL_SETTINGS, language).map(({ path }) => path.join("."));
  const lastOf = (name: string): string => simplify(name.split(".").at(-1) ?? "");
  const last = lastOf(typed);

  const siblings = names.filter((name) => name.startsWith(`${group}.`));
  const matchesIn = (candidates: string[]): string[] => {
    const near = nearest(last, candidates.map(lastOf));
    return candidates.filter((name) => (near ? lastOf(name) === near : last.length > 2 && lastOf(name).includes(last)));
  };
  const whole = nearest(typed, names, 3);

  return [matchesIn(siblings), whole ? [whole] : [], matchesIn(names), siblings].find(({ length }) => length > 0) ?? [];
}
