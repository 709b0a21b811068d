import { excerpt, IdumbError } from "@idumb/core";
import { type Command, type Group, Input, type Option } from "./spec.js";
import { assertNoStrayRule, isCommandLike } from "./typing-mistakes.js";
import {
  areOptions,
  isUnknownOption,
  JSON_OPTION,
  looksLikeOption,
  optionsOf,
  unknownOptionError,
  unknownOptionIn,
} from "./unknown-options.js";
import { type Word, wordsOf } from "./words.js";

const MAX_LINE = 100_000;

export interface Invocation {
  command: Command;
  input: Input;
}

interface GivenOption {
  option: Option;
  value: string | undefined;
  wordCount: 1 | 2;
}

/**
 * Reads a slash command's arguments. Free text needs no quotes and is kept as typed, so options count only before
 * or after it, and a subcommand matches only when its arguments fit.
 */
export function parseSlash(group: Group, line: string): Invocation {
  if (line.length > MAX_LINE) throw new IdumbError("refused", "The command is over the limit of 100,000 characters.");

  const words = wordsOf(line);
  const named = subcommandNamedBy(group, words[0]);
  if (asksForHelp(words, named)) throw new IdumbError("usage", usageOf(group));

  // Else `set 1 blocked --reson x` would be taken for a status, or for the title of a new task.
  const afterFit = named && unknownOptionAfterFit(named, words.slice(1), line);
  if (named && afterFit) throw unknownOptionError(named, afterFit, usageOf(group));

  const namedInput = named && readInput(named, words.slice(1), line, []);
  if (named && namedInput) return { command: named, input: namedInput };

  const { commands } = group;
  const subcommands = commands.flatMap(({ name }) => name.split(" ").slice(1));
  const defaults = commands.filter(({ name, fallback }) => name === group.name || fallback === "empty");
  const takingText = commands.filter(({ fallback }) => fallback === "text");

  for (const command of [...defaults, ...takingText]) {
    const input = readInput(command, words, line, subcommands);
    if (input) return { command, input };
  }

  if (words.length === 0) throw new IdumbError("usage", `This command needs arguments.\n${usageOf(group)}`);

  const meant = named ?? defaults[0];
  const unknown = words.find((word) => (named ? [named] : commands).every((one) => isUnknownOption(one, word)));
  if (meant && unknown) throw unknownOptionError(meant, unknown, usageOf(group));

  const hint = takingText.length > 0 ? " If it is meant as text, put it in quotes." : "";
  throw new IdumbError("usage", `"${excerpt(line, 60)}" does not fit this command.${hint}\n${usageOf(group)}`);
}

/** An option's value, in the spelling of its choices if it has any. Throws for one that is missing or not a choice. */
export function checkedValue({ name, choices }: Option, value: string | undefined): string {
  if (value === undefined) throw new IdumbError("usage", `--${name} needs a value.`);
  if (!choices) return value;

  const choice = choices.find((known) => known === value.trim().toLowerCase());
  if (choice) return choice;

  throw new IdumbError("usage", `--${name} cannot be "${excerpt(value, 40)}". Use one of: ${choices.join(", ")}.`);
}

/** The first unknown option, if the words before it fit the command and only options follow. */
function unknownOptionAfterFit(command: Command, words: Word[], line: string): Word | undefined {
  if (command.fallback === "text") return undefined;

  const isValue = (index: number): boolean => optionAt(optionsOf(command), words, index - 1)?.wordCount === 2;
  const at = words.findIndex((word, index) => isUnknownOption(command, word) && !isValue(index));
  if (at < 0 || !areOptions(words.slice(at))) return undefined;

  return readInput(command, words.slice(0, at), line, []) && words[at];
}

function subcommandNamedBy(group: Group, word: Word | undefined): Command | undefined {
  if (!word || word.isQuoted) return undefined;

  return group.commands.find(({ name, fallback }) => {
    // "Add tests for every change" is a sentence, so a subcommand that takes free text needs its exact spelling.
    const spelling = fallback === "text" ? word.value : word.value.toLowerCase();
    return name === `${group.name} ${spelling}`;
  });
}

function asksForHelp(words: Word[], named: Command | undefined): boolean {
  const [word, ...more] = named ? words.slice(1) : words;
  const request = named ? /^(--help|-h)$/ : /^(--help|-h|help)$/i;

  return word !== undefined && !word.isQuoted && more.length === 0 && request.test(word.value);
}

/**
 * Reads `words` as a command's arguments and options, or gives undefined if they do not fit.
 * `subcommands` is given when none was named, since the text may then be a mistyped one.
 */
function readInput(command: Command, words: Word[], line: string, subcommands: string[]): Input | undefined {
  const options = optionsOf(command);
  const textEnds = placesWhereTextMayEnd(command, options, words);
  const pending = [...(command.args ?? [])];
  const given: GivenOption[] = [];
  const values: Record<string, string | string[] | boolean> = {};

  let index = 0;
  while (index < words.length) {
    const [next] = pending;
    if (next?.verbatim) {
      values[next.name] = line.slice(words[index]?.start).trimEnd();
      pending.shift();
      break;
    }

    const option = optionAt(options, words, index);
    if (option) {
      given.push(option);
      index += option.wordCount;
      continue;
    }

    const word = words[index] as Word;
    const isText = pending[0]?.text === true;
    if (!isText && word.value.startsWith("--") && looksLikeOption(word)) return undefined;

    const latest = given.at(-1)?.option;
    if (latest?.variadic) {
      given.push({ option: latest, value: word.value, wordCount: 1 });
      index++;
      continue;
    }

    const argument = pending.shift();
    if (!argument || argument.fits?.test(word.value) === false) return undefined;

    if (argument.repeats && !argument.text) {
      values[argument.name] = [...((values[argument.name] ?? []) as string[]), word.value];
      pending.unshift({ ...argument, optional: true });
      index++;
      continue;
    }

    let end = index + 1;
    while (argument.text && !textEnds.has(end)) end++;
    const taken = words.slice(index, end);

    const isFallback = command.fallback === "text";
    if (isFallback && subcommands.length > 0 && isCommandLike(taken, subcommands)) return undefined;

    const unknown = argument.text && unknownOptionIn(command, argument, taken);
    if (unknown) throw unknownOptionError(command, unknown, usageOf({ commands: [command] }));
    if (isFallback) assertNoStrayRule(options, taken, words);

    const areValues = taken.length === 1 || (argument.repeats && taken.every(({ isQuoted }) => isQuoted));
    values[argument.name] = areValues ? taken.map(({ value }) => value) : line.slice(word.start, taken.at(-1)?.end);
    index = end;
  }

  if (pending.some((argument) => !argument.optional)) return undefined;

  // The options are checked last, so that a command which does not fit reports nothing about them.
  for (const { option, value } of given) {
    if (!option.value && value) throw new IdumbError("usage", `--${option.name} takes no value.`);

    const earlier = (values[option.name] ?? []) as string[];
    values[option.name] = option.value ? [...earlier, checkedValue(option, value)] : true;
  }

  return new Input(values);
}

/** The option that starts at this word, if any. Its value follows an equals sign, or is the next word. */
function optionAt(options: readonly Option[], words: readonly Word[], index: number): GivenOption | undefined {
  const word = words[index];
  if (!word || word.isQuoted) return undefined;

  const [flag = ""] = word.value.split("=");
  const option = options.find(({ name }) => flag === `--${name}`);
  if (!option) return undefined;

  const takesNextWord = option.value && flag === word.value;
  if (takesNextWord) return { option, value: words[index + 1]?.value, wordCount: 2 };

  return { option, value: word.value.slice(flag.length + 1), wordCount: 1 };
}

/** The indexes from which nothing but options follows. Free text runs up to the first of them. */
function placesWhereTextMayEnd(command: Command, options: readonly Option[], words: readonly Word[]): Set<number> {
  const places = new Set([words.length]);

  for (let index = words.length - 1; index >= 0; index--) {
    const given = optionAt(options, words, index);
    if (!given) continue;

    // A rule may well end in "--json", and nobody reads a pin's answer as JSON.
    const isText = given.option === JSON_OPTION && command.fallback === "text" && index > 1;
    const previous = words[index - 1];
    const endsSentence = previous && !previous.isQuoted && given.option.isTextAfter?.test(previous.value);

    if (!isText && !endsSentence && places.has(index + given.wordCount)) places.add(index);
  }

  return places;
}

function usageOf(group: Pick<Group, "commands">): string {
  const entries = group.commands.map(({ name, help, args = [], options = [] }) => {
    const synopsis = [
      `/idumb:${name}`,
      ...args.map((argument) => (argument.optional ? `[${argument.name}]` : `<${argument.name}>`)),
      ...options.map((option) => (option.value ? `[--${option.name} <${option.value}>]` : `[--${option.name}]`)),
    ];
    return `${synopsis.join(" ")}\n  ${help}`;
  });

  return ["Usage:", ...entries].join("\n");
}
