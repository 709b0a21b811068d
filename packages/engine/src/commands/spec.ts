import type { Context, Outcome } from "../actions/context.js";

export interface Argument {
  name: string;
  help: string;
  optional?: boolean;
  /** Free text that takes all remaining words. */
  text?: boolean;
  /** With `text`: the rest of the line is kept as typed, with its quotes and whatever looks like an option. */
  verbatim?: boolean;
  /** Takes all remaining words, each as a value of its own. With `text`, a slash command needs each in quotes for that. */
  repeats?: boolean;
  /** In a slash command, an unknown option in this free text is a mistake, and not part of the text. */
  refusesOptions?: boolean;
  /** What the argument looks like. A slash command uses it to tell a subcommand from free text. */
  fits?: RegExp;
}

export interface Option {
  name: string;
  help: string;
  /** The value's name in the help. Without it, the option is a switch. */
  value?: string;
  choices?: readonly string[];
  repeats?: boolean;
  /** Takes all the words up to the next option, each as a value of its own. */
  variadic?: boolean;
  /** The CLI does not have it. */
  only?: "slash";
  /** At the end of a slash command's free text, it is part of that text when it follows such a word. */
  isTextAfter?: RegExp;
}

/** Arguments and options by name, as written in the spec. */
export class Input {
  constructor(private readonly values: Record<string, string | string[] | boolean | undefined>) {}

  /** An option with `choices` has been checked against them, so `T` may name their type. */
  text<T extends string = string>(name: string): T | undefined {
    return this.list(name).at(-1) as T | undefined;
  }

  list(name: string): string[] {
    return [this.values[name] ?? []].flat().filter((value) => typeof value === "string");
  }

  has(name: string): boolean {
    return this.values[name] !== undefined;
  }
}

/** A command, described once for the CLI and the slash command. */
export interface Command {
  /** One word, or a group and a subcommand: `status`, `anchor add`. */
  name: string;
  help: string;
  args?: Argument[];
  options?: Option[];
  /** What a group does when it gets no arguments, or when a slash command's words fit no subcommand. */
  fallback?: "empty" | "text";
  run(input: Input, context: Context): Promise<Outcome>;
}

/** The first word of some commands. */
export interface Group {
  name: string;
  help: string;
  /** Whether `/idumb:<name>` exists. `alias` adds `/<name>`, unless the user has a command of that name. */
  slash: boolean | "alias";
  /** False for what needs a running host. */
  cli?: false;
  commands: Command[];
}
