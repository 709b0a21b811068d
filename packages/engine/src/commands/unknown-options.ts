import { excerpt, IdumbError, nearest } from "@idumb/core";
import type { Argument, Command, Option } from "./spec.js";
import type { Word } from "./words.js";

export const JSON_OPTION: Option = { name: "json", help: "Print JSON" };

/** Shorter names are too like the options of other programs for a near miss to mean anything. */
const MIN_TELLING_LENGTH = 5;

export function optionsOf(command: Command): Option[] {
  return [...(command.options ?? []), JSON_OPTION];
}

export function looksLikeOption({ value, isQuoted }: Word): boolean {
  return !isQuoted && /^--?[a-z]/i.test(value);
}

export function isUnknownOption(command: Command, word: Word): boolean {
  return looksLikeOption(word) && !optionsOf(command).some(({ name }) => flagOf(word) === `--${name}`);
}

/** The word of free text that was meant as an option, and is none. */
export function unknownOptionIn(command: Command, argument: Argument, text: Word[]): Word | undefined {
  const unknown = text.filter((word) => isUnknownOption(command, word));
  const endsAtQuote = text[0]?.isQuoted && areOptions(text.slice(1));
  if (argument.refusesOptions || endsAtQuote || text.every(looksLikeOption)) return unknown[0];

  // A rule or a title may start with an option of some program, and a shell command may not.
  if (command.fallback !== "text")
    return argument === command.args?.[0] && unknown[0] === text[0] ? text[0] : undefined;

  // An unknown option after known ones makes text of them all.
  const start = text.findIndex((word) => looksLikeOption(word) && !isUnknownOption(command, word));
  const tail = start < 0 ? [] : text.slice(start);
  const hasValue = tail.some((word) => !looksLikeOption(word) || word.value.includes("="));
  if (hasValue && areOptions(tail)) return tail.find((word) => isUnknownOption(command, word));

  return unknown.find((word) => isMisspeltOption(command, word));
}

/** Whether a word of free text is one slip away from an option. `--locale` is not a slip for `--local`. */
function isMisspeltOption(command: Command, word: Word): boolean {
  if (!isUnknownOption(command, word)) return false;

  const flag = flagOf(word);
  const meant = nearest(flag, flagsOf(command), 1);
  return meant !== undefined && meant.length - 2 >= MIN_TELLING_LENGTH && !flag.startsWith(meant);
}

/** Whether these words could be options, each with at most one value. */
export function areOptions(words: readonly Word[]): boolean {
  return words.every((word, at) => looksLikeOption(word) || (at > 0 && looksLikeOption(words[at - 1] as Word)));
}

export function unknownOptionError(command: Command, word: Word, usage: string): IdumbError {
  const flag = flagOf(word);
  const meant = nearest(flag, flagsOf(command), flag.length > 6 ? 2 : 1);
  const guess = meant ? ` Did you mean ${meant}?` : "";
  const hint = command.args?.some(({ text }) => text) ? " If it is meant as text, put all of that in quotes." : "";

  return new IdumbError("usage", `${excerpt(flag, 40)} is not an option of ${command.name}.${guess}${hint}\n${usage}`);
}

function flagsOf(command: Command): string[] {
  return optionsOf(command).map(({ name }) => `--${name}`);
}

function flagOf({ value }: Word): string {
  return value.split("=")[0] ?? "";
}
