import type { Rule } from "@idumb/core";
import type { Action } from "./actions.js";
import { anyOf, pattern, spansIn, type Wording } from "./sentences.js";
import { isPath, pathGlob } from "./spans.js";

const NAMED = pattern`^(?:(?:the|a|an|any|raw|bare) )*(§\d+)
  (?: ${anyOf("types? statements? calls? comments? casts? casting assertions? directives?")})*
  (?: (?:in|under|inside) (?:(§\d+)|(?:committed |the |new )?code(?:base)?))?$`;

/** A bare word could be anything, so only these, and spans with the punctuation of code, are banned. */
const KEYWORDS: ReadonlyMap<string, string> = new Map([
  ["any", String.raw`(?::|\bas|<) ?any\b(?! [a-z])`],
  ["as any", String.raw`\bas any\b(?! [a-z])`],
  ["debugger", String.raw`^\s*debugger\b`],
  ["var", String.raw`^\s*var \w`],
]);
const DISTINCTIVE =
  /^(?:[\w.:]+!?\(\)|[a-z]+\.[\w.]+|\w+!|(?:\/\/ ?)?@ts-[a-z-]+|# ?[a-z][\w: -]+|(?:\/\/ )?eslint-disable[\w-]*|import \*|dangerously\w+|!important)$/;

/** Reads an action as a ban on a piece of code. Markdown may still speak of it. */
export function contentRuleOf({ verb, object }: Action, wording: Wording): Rule | undefined {
  const [, name = "", place = ""] = NAMED.exec(object) ?? [];
  const [code = ""] = spansIn(name, wording);
  const [folder] = spansIn(place, wording);
  if (!/^(?:use|add|)$/.test(verb) || (folder !== undefined && !isPath(folder))) return undefined;

  const keyword = KEYWORDS.get(code);
  if (!keyword && (!DISTINCTIVE.test(code) || isPath(code))) return undefined;

  const denyContent = [keyword ?? expressionOf(code)];
  if (folder) return { denyContent, in: [pathGlob(folder).replace(/\/$/, "/**")], except: ["*.md"] };
  return keyword ? { denyContent, in: ["*.{ts,tsx,js,jsx}"] } : { denyContent, except: ["*.md"] };
}

function expressionOf(code: string): string {
  const literal = code.replace(/\(\)$/, "(").replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");

  // A ban on `eval()` is none on `model.eval()`.
  const start = /^\w+\(/.test(code) ? String.raw`(?<![\w.])` : /^\w/.test(code) ? String.raw`\b` : "";
  return `${start}${literal}${/\w$/.test(code) ? String.raw`\b` : ""}`;
}
