import * as z from "zod";
import type { JsonObject } from "../json.js";
import { nearest } from "../nearest.js";
import { excerpt } from "../text.js";
import { settingsSchema } from "./schema.js";

/** People put these in any JSON file, and they set nothing. */
const ANNOTATION = /^(\$schema|\$?_?comment|\/\/.*|version)$/;

/** What to say of a key that is none of the `known` ones of the group at `path`, if anything. */
export function unknownKeyProblem(
  written: string,
  group: JsonObject,
  known: string[],
  path: string[],
): string | undefined {
  if (ANNOTATION.test(written)) return undefined;

  const misplaced = fullNamesOf(written);
  const meant = misplaced.length > 0 ? misplaced : known.filter((key) => isNearMiss(written, key));

  // An earlier tool of this name left sections of its own in the file, beside a version in text or a `user`.
  const isEarlierTools = path.length === 0 && (typeof group.version === "string" || "user" in group);
  if (isEarlierTools && (meant.length === 0 || written === "enforcement")) return undefined;

  const guess = meant.length > 0 ? meant.join(" or ") : nearest(written, known);
  const advice = guess ? `Did you mean ${guess}?` : `Known here: ${known.join(", ")}.`;
  return `${excerpt([...path, written].join("."), 80)} is not a setting. ${advice}`;
}

/** A key without its letter case and separators, which make no difference. */
export function simplify(key: string): string {
  return key.toLowerCase().replace(/[\s_-]/g, "");
}

/** Where this key would be a setting, such as `governance.level` for `level`. */
function fullNamesOf(written: string): string[] {
  const wanted = simplify(written.split(".").at(-1) ?? "");

  return Object.entries(settingsSchema.shape).flatMap(([section, schema]) => {
    if (simplify(section) === wanted) return [`${section}, at the top level`];

    const keys = schema instanceof z.ZodPrefault ? Object.keys(schema.unwrap().shape) : [];
    return keys.filter((key) => simplify(key) === wanted).map((key) => `${section}.${key}`);
  });
}

function isNearMiss(written: string, key: string): boolean {
  const letters = (name: string): string => [...new Set(simplify(name).replace(/s$/, ""))].sort().join("");

  return letters(key) === letters(written) || simplify(written).startsWith(key.slice(0, 5));
}
