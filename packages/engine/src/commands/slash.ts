import { excerpt, IdumbError } from "@idumb/core";
import { type Command, type Group, Input, type Option } from "./spec.js";
import { assertNoStrayDenial, isCommandLike } from "./typing-mistakes.js";
import { type Word, wordsOf } from "./words.js";

const MAX_LINE = 100_000;
const JSON_OPTION: Option = { name: "json", help: "Print JSON" };

export interface Invocation {
  command: Command;
  input: Input;
}

/**
 * Reads a slash command's arguments. Free text needs no quotes and is kept as typed, so options count only before
 * or after it, and a subcommand matches only when its arguments fit.
 */
export function parseSlash(group: Group, line: string): Invocation {
  if (line.length > MAX_LINE) throw new IdumbError("refused", "The command is over the limit of 100,000 characters.");
  const words = wordsOf(line);
  const [first] = words;
  const { commands } = group;
  // "Add tests for every change" is a sentence, so a subcommand that takes free text needs its exact spelling.
  const isNamed = ({ name, fallback }: Command): boolean =>
    name === `${group.name} ${fallback === "text" ? first?.value : first?.value.toLowerCase()}`;
  const named = first?.isQuoted ? undefined : commands.find(isNamed);
  if (asksForHelp(words, named)) throw new IdumbError("usage", usageOf(group));
  const own = commands.filter(({ name, fallback }) => name === group.name || fallback === "empty");
  const subcommands = commands.flatMap(({ name }) => name.split(" ").slice(1));
  const attempts: [Command | undefined, Word[]][] = [
    [named, words.slice(1)],
    ...own.map((command): [Command, Word[]] => [command, words]),
    [commands.find(({ fallback }) => fallback === "text"), words],
  ];
  for (const [command, rest] of attempts) {
    const input = command && fit(command, rest, line, rest === words ? subcommands : []);
    if (command && input) return { command, input };
  }
  const fault = first ? `"${excerpt(line, 60)}" does not fit this command.` : "This command needs arguments.";
  const hasText = first && commands.some(({ fallback }) => fallback === "text");
  throw new IdumbError(
    "usage",
    `${fault}${hasText ? " If it is meant as text, put it in quotes." : ""}\n${usageOf(group)}`,
  );
}

function asksForHelp(words: Word[], named: Command | undefined): boolean {
  const [word, ...more] = named ? words.slice(1) : words;
  const request = named ? /^(--help|-h)$/ : /^(--help|-h|help)$/i;
  return word !== undefined && !word.isQuoted && more.length === 0 && request.test(word.value);
}

/** `subcommands` is given when none was named, since the text may then be a mistyped one. */
function fit(command: Command, words: Word[], line: string, subcommands: string[]): Input | undefined {
  const options = [...(command.options ?? []), JSON_OPTION];
  const optionAt = (index: number): Option | undefined => {
    const word = words[index];
    return word && !word.isQuoted ? options.find(({ name }) => word.value.split("=")[0] === `--${name}`) : undefined;
  };
  const widthAt = (index: number): number => (optionAt(index)?.value && !words[index]?.value.includes("=") ? 2 : 1);
  const onlyOptionsFrom = new Set([words.length]);
  for (let at = words.length - 1; at >= 0; at--) {
    // A rule may well end in "--json", and nobody reads a pin's answer as JSON.
    const isText = optionAt(at) === JSON_OPTION && command.fallback === "text" && at > 1;
    if (optionAt(at) && !isText && onlyOptionsFrom.has(at + widthAt(at))) onlyOptionsFrom.add(at);
  }

  const given: [Option, string | undefined][] = [];
  const values: Record<string, string | string[] | boolean> = {};
  const args = [...(command.args ?? [])];
  for (let at = 0; at < words.length; ) {
    const [option, word] = [optionAt(at), words[at] as Word];
    if (option) {
      given.push([option, widthAt(at) === 2 ? words[at + 1]?.value : word.value.slice(option.name.length + 3)]);
      at += widthAt(at);
      continue;
    }
    const arg = args.shift();
    if (!arg || arg.fits?.test(word.value) === false) return undefined;
    let end = at + 1;
    while (arg.text && !onlyOptionsFrom.has(end)) end++;
    if (command.fallback === "text") {
      assertNoStrayDenial(options, words.slice(at, end));
      if (subcommands.length > 0 && isCommandLike(words.slice(at, end), subcommands)) return undefined;
    }
    values[arg.name] = end === at + 1 ? word.value : line.slice(word.start, words[end - 1]?.end);
    at = end;
  }
  if (args.some((arg) => !arg.optional)) return undefined;
  for (const [option, value] of given) {
    if (!option.value && value) throw new IdumbError("usage", `--${option.name} takes no value.`);
    const earlier = (values[option.name] ?? []) as string[];
    values[option.name] = option.value ? [...earlier, checkedValue(option, value)] : true;
  }
  return new Input(values);
}

export function checkedValue({ name, choices }: Option, value: string | undefined): string {
  if (value === undefined) throw new IdumbError("usage", `--${name} needs a value.`);
  if (!choices) return value;
  const choice = choices.find((known) => known === value.trim().toLowerCase());
  if (choice) return choice;
  throw new IdumbError("usage", `--${name} cannot be "${excerpt(value, 40)}". Use one of: ${choices.join(", ")}.`);
}

function usageOf(group: Group): string {
  const lines = group.commands.map(({ name, help, args = [], options = [] }) => {
    return [
      `/idumb:${name}`,
      ...args.map((arg) => (arg.optional ? `[${arg.name}]` : `<${arg.name}>`)),
      ...options.map((option) => `[--${option.name}${option.value ? ` <${option.value}>` : ""}]`),
      `\n  ${help}`,
    ].join(" ");
  });
  return ["Usage:", ...lines].join("\n").replaceAll(" \n", "\n");
}
