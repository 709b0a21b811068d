import { excerpt, IdumbError } from "@idumb/core";
import type { Input } from "./spec.js";

/** The value of `--limit`, if it was given. */
export function limitIn(input: Input): number | undefined {
  const limit = input.text("limit");
  if (limit === undefined) return undefined;
  if (/^0*[1-9]\d*$/.test(limit)) return Number(limit);

  throw new IdumbError("usage", `--limit takes a whole number from 1, not "${excerpt(limit, 40)}".`);
}
