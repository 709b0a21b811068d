import { attempt } from "../../../gate/disk.js";
import { isUnseen, shown } from "../../../shell/text.js";

const MAX_REPEATS = 3;

export type Dialect = "basic" | "extended" | "fixed";

/** A program's regular expression as JavaScript's. Undefined for one that may mean something else there, or be slow. */
export function toRegExp(word: string, dialect: Dialect, flags = ""): RegExp | undefined {
  const pattern = shown(word);
  if (isUnseen(word)) return undefined;
  if (dialect === "fixed") return new RegExp(pattern.replace(/[^\w\s]/g, "\\$&"), flags);

  // In a basic expression, these signs are operators only with a backslash.
  const swap = (sign: string): string =>
    /^\\[(){}|+?]$/.test(sign) ? sign.slice(1) : sign.length > 1 ? sign : `\\${sign}`;
  const source = dialect === "basic" ? pattern.replace(/\\.|[(){}|+?]/g, swap) : pattern;

  const operators = source.replace(/\\./g, "");
  const isRisky = /\)[*+{]/.test(operators) || (operators.match(/[*+{?]/g)?.length ?? 0) > MAX_REPEATS;
  return isRisky || /\[:|\\[<>\d]/.test(source) ? undefined : attempt(() => new RegExp(source, flags));
}
