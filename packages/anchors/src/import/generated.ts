/** Joins a ban on editing "generated files" with the other lines of its file, which say what is generated. */

import type { Rule } from "@idumb/core";
import type { Block } from "./blocks.js";
import { pattern, spansIn, wordingOf } from "./sentences.js";
import { isPath, pathGlob } from "./spans.js";

const GENERATED = "(?:auto-?)?generated";
const BAN = pattern`^(?:never|do not) (?:manually |hand-|directly )?(?:edit|modify) (?:any )?${GENERATED} (?:files|code|output|artifacts)
  (?: (?:by hand|manually|directly))?$`;
const DECLARED = pattern`^§0 (?:is |are )?${GENERATED}\b`;
/** Words of a folder that holds other files too, or of files that are made once and then kept by hand. */
const PARTLY =
  /\b(?:and|plus|but|once|edit\w*|custom\w*|hand\w*|migrations?|scaffold\w*|shadcn|then|except|also|alongside|sources?|written)\b|\+/;

/** The line that forbids editing any generated file, if there is one. */
export function banOnGeneratedIn(blocks: readonly Block[]): string | undefined {
  const candidates = blocks.filter(({ kind, text }) => kind === "prose" && /generated/i.test(text));
  const ban = candidates.find(({ text }) => {
    const [first] = wordingOf(text).clauses;
    return first !== undefined && BAN.test(first.text) && first.asides.length === 0;
  });

  return ban?.text.replaceAll("**", "").split(/[.;:—]/)[0];
}

/** Reads "`gen/` - generated clients" as a ban on editing them. */
export function generatedRulesOf({ kind, text }: Block): Rule[] {
  if (kind !== "prose" || !/generated/i.test(text)) return [];

  const wording = wordingOf(text);
  const words = wording.clauses.flatMap((clause) => [clause.text, ...clause.asides]).join(" ");
  const [path = ""] = spansIn("§0", wording);

  const isDeclared = DECLARED.test(words) && !PARTLY.test(`${words} ${path}`) && isPath(path);
  return isDeclared ? [{ denyPaths: [pathGlob(path)] }] : [];
}
