/** Reads what a commit's message must end with, or must not: a sign-off, a co-author or another trailer. */

import type { Rule } from "@idumb/core";
import type { Action } from "./actions.js";
import { withoutOpening } from "./conditions.js";
import { spansIn, type Wording } from "./sentences.js";

const TRAILER = /\b(?:co-authored|assisted|generated|signed-off)-by\b/g;
const ATTRIBUTION =
  /co-?author|co-contributor|\b(?:claude|ai) attribution(?:$| (?:in|to) commit)|^(?:mention|reference) claude(?: code)?(?:$| in commit)/;
const CLAUDE_FOOTER = "git commit*Generated with*Claude*";
const NOT_ALWAYS = /\b(?:not|no|never|only|humans?|when|may|can|without|avoid|omit|remove|automatically|hook)\b/;
const SIGN_OFF = /\bdco\b|signed-off|\bsign(?:ed)?[ -]?off\b|commit (?:-s|--signoff)\b/;
const INSISTS = /\b(?:must|always|required?|requires|every|all)\b|^sign\b/;
const ADDS_TRAILER = /(?:^|\b(?:must|always|messages?|commits?) )(?:end|add|include|append|carry)s?\b/;
const FOR_SOME =
  /\b(?:or|such as|for|to(?! (?:all |every |each |your )?commit)|that|where|significant|substantial|material|non-trivial)\b/;
/** A message that is kept, or lies in a file, cannot be seen in the command. */
const UNSEEN = ["git commit --no-edit", "git commit -F", "git commit --fixup*"];

/** `sentence` is about commits, and `spans` are the code spans in it. */
export function requiredTrailerOf(sentence: string, spans: readonly string[]): Rule[] {
  const text = withoutOpening(sentence).replace(/developer certificate of origin/, "dco");
  if (NOT_ALWAYS.test(text)) return [];

  // `-S` signs with a key, which is another thing.
  const words = `${text} ${spans.filter((span) => !span.includes(" -S")).join(" ")}`.toLowerCase();
  if (SIGN_OFF.test(words) && /\bsign/.test(text) && INSISTS.test(text) && /dco|signed-|commit -/.test(words))
    return [signOffRule()];

  const [trailer, ...others] = new Set(words.match(TRAILER));
  if (!trailer || others.length > 0 || !ADDS_TRAILER.test(text) || FOR_SOME.test(text)) return [];
  if (trailer === "signed-off-by") return [signOffRule()];

  return [{ denyCommands: ["git commit"], except: [...commitsWith(trailer), ...UNSEEN] }];
}

/** A line of a shell block that shows the sign-off, and says in its comment that it is due. */
export function signOffShownIn(line: string): Rule[] {
  const comment = /^git commit (?:-s|--signoff)\b[^#]*#(.*)/.exec(line)?.[1]?.toLowerCase() ?? "";
  return INSISTS.test(comment) && !NOT_ALWAYS.test(comment) ? [signOffRule()] : [];
}

function signOffRule(): Rule {
  const signed = ["git commit -s", "git commit --signoff", "git commit*Signed-off-by*"];
  return { denyCommands: ["git commit"], except: [...signed, ...UNSEEN], instead: "git commit -s" };
}

/** Reads an action as a ban on a trailer. */
export function trailerRuleOf({ verb, object }: Action, wording: Wording): Rule | undefined {
  const words = object.replace(/§\d+/g, (mark) => spansIn(mark, wording).join().toLowerCase());
  if (!/^(?:add|use|)$/.test(verb)) return undefined;
  if (/^(?:a |the )?generated with claude/.test(words)) return { denyCommands: [CLAUDE_FOOTER] };

  const other = /^(?:an? |any )?((?:assisted|signed-off)-by):?(?: (?:trailer|line|tag)s?)?$/.exec(words)?.[1];
  if (other) return { denyCommands: [...commitsWith(other), ...(other === "assisted-by" ? [] : ["git commit -s"])] };
  if (!ATTRIBUTION.test(words)) return undefined;

  const name = /\b(?:claude|ai|yourself|agent)\b/.test(words) ? "Claude*" : "";
  const footer = words.includes("attribution") ? [CLAUDE_FOOTER] : [];
  return { denyCommands: [...commitsWith("co-authored-by").map((glob) => glob + name), ...footer] };
}

/** People write both "Assisted-By" and "Assisted-by". */
function commitsWith(trailer: string): string[] {
  const capitals = [/\b[a-z]/g, /^[a-z]/];
  return capitals.map((letters) => `git commit*${trailer.replace(letters, (letter) => letter.toUpperCase())}*`);
}
