import { excerpt, IdumbError } from "@idumb/core";
import { RULE_OPTIONS } from "./rule-options.js";
import type { Option } from "./spec.js";
import type { Word } from "./words.js";

/** What people guess a subcommand to be called. */
const GUESSES =
  /^(ls|show|get|view|status|edit|update|start|done|complete|finish|close|reopen|rm|del|delete|remove|clear)$/;
/** The options that only iDumb has, and their likely misspellings. */
const OWN_OPTION = /^--?(deny[-_]?[cpr]|ask[-_]?(command|path)|commit[-_]?message|on[-_]?branch)/i;
const ID = /^(#?\d+(\.\d+)?|a_[\da-f]+)$/i;

/** Whether text is only a subcommand, an id, or both, with perhaps some options: a mistake, and nothing to store. */
export function isCommandLike(text: readonly Word[], subcommands: readonly string[]): boolean {
  const words = text.map(({ value }) => value.toLowerCase());
  const [first = ""] = words;
  const isSubcommand = subcommands.includes(first);
  const rest = isSubcommand || GUESSES.test(first) ? words.slice(1) : words;
  const hasId = ID.test(rest[0] ?? "");

  // `edit 3 --title two words` lacks only its quotes.
  const isOpeningQuoted = text.slice(0, 3).some(({ isQuoted }) => isQuoted);
  if (isSubcommand && hasId && rest[1]?.startsWith("--") && !isOpeningQuoted) return true;
  if (text.some(({ isQuoted }) => isQuoted)) return false;

  // "Remove --legacy-flag" is a title, so a guess or a capitalised word counts only alone or with an id.
  const isCapitalised = /^[A-Z][a-z]/.test(text[0]?.value ?? "");
  if ((!isSubcommand || isCapitalised) && !hasId) return rest.length === 0;

  const afterId = hasId ? rest.slice(1) : rest;
  return afterId.every((word) => word.startsWith("--"));
}

/** A rule's option that was taken for text would leave a rule that looks enforced, and is not, or is too wide. */
export function assertNoStrayRule(options: readonly Option[], text: readonly Word[], all: readonly Word[]): void {
  if (!options.some((option) => RULE_OPTIONS.some((known) => known === option))) return;

  const isRuleOption = ({ value, isQuoted }: Word): boolean =>
    !isQuoted && value.startsWith("--") && RULE_OPTIONS.some(({ name }) => value.split("=")[0] === `--${name}`);

  const ruleOptionCount = all.filter(isRuleOption).length;

  const stray = text.find((word, at) => {
    if (word.isQuoted) return false;
    if (OWN_OPTION.test(word.value)) return true;

    // Other programs have a `--deny`, a `--require` or a `--before` too, so these need a second sign.
    const hasQuotedValue = text[at + 1]?.isQuoted === true;
    const isAmongRules = ruleOptionCount > (isRuleOption(word) ? 1 : 0);

    if (isRuleOption(word)) return hasQuotedValue || isAmongRules;
    return hasQuotedValue && (word.value === "--deny" || (word.value.startsWith("--") && isAmongRules));
  });
  if (!stray) return;

  throw new IdumbError(
    "usage",
    `${excerpt(stray.value, 40)} was not read as an option, so nothing was pinned. ` +
      'Write options after the text, with each value in quotes, as in --deny-command "<glob>". --help lists them. ' +
      "If it is part of the text, quote all of that.",
  );
}
