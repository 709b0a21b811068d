import { posix } from "node:path";
import { options, type Run } from "../../../shell/rule.js";
import { PARALLEL_VALUED, XARGS_VALUED } from "../../../shell/table/search.js";
import { isUnseen, shown, singleQuoted } from "../../../shell/text.js";
import type { Program, Programs } from "../scene.js";

const PLACEHOLDER = /\{1?(\/\/|\/\.|\/|\.)?\}/g;

/** Fills in `{}`, `{.}`, `{/}`, `{//}` and `{/.}`, which `parallel` and `fd` share. */
export function fillPlaceholders(text: string, item: string, spell = (value: string): string => value): string {
  return text.replace(PLACEHOLDER, (_, form = "") => {
    if (form === "//") return spell(posix.dirname(item));

    const path = form.startsWith("/") ? posix.basename(item) : item;
    return spell(form.endsWith(".") ? path.replace(/\.[^./]*$/, "") : path);
  });
}

export const hasPlaceholder = (text: string): boolean => text.search(PLACEHOLDER) >= 0;

/** One run for each item, or a single one where that comes to the same and costs less. */
export function runsFor(words: string[], token: string, items: string[]): Run[] {
  const takesMany = words[0] === "rm" && words.every((word) => word === token || !word.includes(token));
  if (takesMany) return [{ words: words.flatMap((word) => (word === token ? items : word)) }];

  return items.map((item) => ({ words: words.map((word) => word.replaceAll(token, () => item)) }));
}

const xargs: Program = ({ args, at, input }, scene) => {
  const { operands, has, values } = options(args, XARGS_VALUED, true);
  const [file] = values("-a --arg-file");
  const text = file === undefined ? input : scene.read(file, at);
  if (text === undefined || isUnseen(text)) return undefined;

  const words = operands.length > 0 ? operands : ["echo"];
  const token = values("-I -J --replace")[0] ?? (has("-i --replace") ? "{}" : undefined);
  const delimiter = has("-0 --null") ? "\0" : (values("-d --delimiter")[0]?.replace("\\n", "\n") ?? (token && "\n"));

  const unquoted = (): string[] =>
    text.match(/(?:"[^"\n]*"|'[^'\n]*'|\S)+/g)?.map((item) => item.replace(/["']/g, "")) ?? [];
  const items = (delimiter ? text.split(delimiter) : unquoted()).filter(Boolean);
  if (token) return { runs: runsFor(words, token, items) };

  const size = Number(values("-n --max-args -L")[0]);
  const batch = size >= 1 && words[0] !== "rm" ? size : items.length;

  const runs: Run[] = [];
  for (let start = 0; start < items.length; start += batch)
    runs.push({ words: [...words, ...items.slice(start, start + batch)] });
  return { runs };
};

const parallel: Program = ({ args, at, input }, scene) => {
  const { operands, has, values } = options(args, PARALLEL_VALUED, true);
  if (has("--dry-run --dryrun")) return {};

  const end = operands.findIndex((word) => word.startsWith(":::"));
  const [command, listed] = end < 0 ? [operands, []] : [operands.slice(0, end), operands.slice(end + 1)];
  const file = operands[end] === "::::" ? listed[0] : values("-a --arg-file")[0];
  const text = file === undefined ? input : scene.read(file, at);

  const items = operands[end] === ":::" ? listed.flatMap((word) => scene.glob(word, at)) : text?.split(/[\n\0]/);
  if (!items || [...command, ...items].some(isUnseen)) return undefined;

  const [token = "{}"] = values("-I");
  const code = shown(command.join(" ")).replaceAll(token, "{}");
  const template = hasPlaceholder(code) ? code : `${code} {}`;
  const quote = (value: string): string => singleQuoted(shown(value));

  const codeFor = (item: string): string => (code === "" ? shown(item) : fillPlaceholders(template, item, quote));
  return { runs: items.filter(Boolean).map((item) => ({ code: codeFor(item) })) };
};

export const FEEDERS: Programs = { xargs, parallel };
