import type { Rule } from "@idumb/core";
import { asQuestion } from "./bans.js";
import { fittedTo } from "./commit-messages.js";
import { WRITERS } from "./phrases.js";
import type { Reading } from "./prose.js";
import { commandGlob, isCommand, simpleCommands } from "./spans.js";

/** With these limits, the cost of a file grows with its length and not with its square. */
const MOST_PER_WORD = 100;
const MOST_SCRIPTS = 12;

const SCRIPT = /^(?:(?:npm|pnpm|yarn|bun)(?: run)?|make|just|task) (?!run\b)[a-z][\w:-]*/;
const EVERYDAY_SCRIPT = / (?:test|lint|check|build|format|fmt|type-?check|clean)$/;
const GENERATOR = /gen(?:erate)?\b|codegen|\bbuild\b|migrat|changeset|towncrier|\bsync\b|\bextract\b/;

/** All that a file permits, against which its rules are narrowed. */
export class Permits {
  private readonly byWord = new Map<string, Set<string>>();
  private readonly scripts = new Set<string>();
  private readonly generators = new Set<string>();
  private readonly exempt = new Set<string>();
  private readonly subjects: string[];
  private readonly writes: string[];

  constructor(readings: readonly Reading[]) {
    for (const { permits, exempts, rules } of readings) {
      const banned = new Set(rules.flatMap((rule) => rule.denyCommands ?? []));
      for (const command of permits.flatMap(simpleCommands)) if (!banned.has(command)) this.add(command);
      for (const command of exempts) this.exempt.add(commandGlob(command));
    }

    this.subjects = readings.flatMap(({ subjects = [] }) => subjects).slice(0, MOST_PER_WORD);
    this.writes = readings.flatMap(({ writes = [] }) => writes).slice(0, MOST_PER_WORD);
  }

  private add(command: string): void {
    for (const word of command.split(" ")) {
      const commands = this.byWord.get(word) ?? new Set();
      if (commands.size < MOST_PER_WORD) this.byWord.set(word, commands.add(command));
    }

    const script = SCRIPT.exec(command)?.[0];
    if (script && EVERYDAY_SCRIPT.test(script) && this.scripts.size < MOST_SCRIPTS) this.scripts.add(script);
    if (GENERATOR.test(command) && !command.startsWith("git ") && this.generators.size < MOST_SCRIPTS)
      this.generators.add(script ?? command);
  }

  /** Gives the rule the exceptions that its line and the rest of the file call for. */
  narrow(rule: Rule, line: Reading): Rule[] {
    const paths = rule.denyPaths ?? rule.askPaths ?? rule.denyReads;
    if (paths) return [this.narrowPaths(rule, paths, line)];

    if (rule.commitMessage) return fittedTo(this.subjects, rule.commitMessage);

    if (rule.askCommands) {
      const fine = rule.askCommands
        .flatMap((glob) => this.matching(glob))
        .filter((command) => this.exempt.has(command));
      return [withExceptions(rule, fine)];
    }

    return rule.denyCommands ? this.narrowCommands(rule, rule.denyCommands, line) : [rule];
  }

  private narrowPaths(rule: Rule, paths: readonly string[], line: Reading): Rule {
    const fine = line.exempts.filter((span) => !isCommand(span) && !paths.includes(span));
    if (rule.denyReads) return withExceptions(rule, fine);

    const writers = WRITERS.flatMap(([file, programs]) =>
      paths.some((path) => file.test(path)) && rule.denyPaths ? programs : [],
    );
    const named = line.permits.flatMap(simpleCommands).filter((command) => !command.startsWith("cd "));
    const edited = this.writes.filter((file) => paths.some((path) => isWithin(path, file)));
    return withExceptions(rule, [...fine, ...edited, ...writers, ...named, ...(rule.denyPaths ? this.generators : [])]);
  }

  private narrowCommands(rule: Rule, globs: readonly string[], line: Reading): Rule[] {
    const isBanned = (command: string): boolean => globs.some((glob) => isSame(glob, command));
    const instead = line.instead !== undefined && !isBanned(commandGlob(line.instead)) ? line.instead : undefined;

    // A ban on one branch leaves the command free elsewhere, so an example of it contradicts nothing.
    if (rule.onBranch) return [rule];

    const shown = globs.flatMap((glob) => this.matching(glob).map((command) => generalised(command, glob, line)));
    const own = [instead ?? "", ...line.exempts.filter(isCommand)]
      .map(commandGlob)
      .filter(
        (command) => command.includes(" ") && !globs.some((glob) => glob.split(" ")[0] === command.split(" ")[0]),
      );

    // The project's scripts may run a tool that the agent may not run itself.
    const isTool = globs.some((glob) => !SCRIPT.test(glob) && !/^(?:git|gh|npm|pnpm|yarn|bun|make|just)\b/.test(glob));
    const candidates = [...shown, ...own, ...(isTool ? this.scripts : [])];

    // An exception that covers the ban, as `git push` does `git push --force`, would cancel it.
    const cancels = (command: string): boolean =>
      globs.some((glob) => command !== `${glob} ?*` && covers(command, glob));
    const fine = candidates.filter((command) => !isBanned(command) && !cancels(command));
    const narrowed = withExceptions({ ...rule, ...(instead && { instead }) }, fine);

    if (!shown.some(isBanned)) return [narrowed];

    // The file both bans the command and shows it, so the user decides each time.
    return line.isMild ? [] : asQuestion(narrowed);
  }

  /** The permitted commands that a glob may stop, run plainly or through another program such as `uv run`. */
  private matching(glob: string): string[] {
    const plainWords = glob.split(" ").filter((word) => !/[*?]|^-/.test(word));
    const candidates = this.byWord.get(plainWords.at(-1) ?? "") ?? [];

    return [...candidates].filter((command) => {
      const words = command.split(" ");
      return words.some((_, start) => covers(glob, words.slice(start).join(" ")));
    });
  }
}

/** One example stands for its like: `uv run pytest a.py` for any test, and a bad example put right for any arguments. */
function generalised(command: string, glob: string, { isMild }: Reading): string {
  if (isMild && command.startsWith(`${glob} `)) return `${glob} ?*`;

  const start = command.indexOf(` ${glob} `);
  return start > 0 && !glob.includes("*") ? `${command.slice(0, start)} ${glob}` : command;
}

/** Is the file one of several that the glob stands for? */
function isWithin(glob: string, file: string): boolean {
  return !/\*|\/$/.test(file) && file !== glob && fits(glob.replace(/\/$/, "/*"), file);
}

function isSame(glob: string, command: string): boolean {
  return glob === command || glob.replace(" * ", " origin ") === command;
}

/** Does the command start with the glob's program, and have each of its other words? It errs towards yes. */
function covers(glob: string, command: string): boolean {
  const [program = "", ...wanted] = glob.split(" ");
  const [first = "", ...words] = command.split(" ");

  return fits(program, first) && wanted.every((each) => each === "*" || words.some((word) => fits(each, word)));
}

function fits(wanted: string, word: string): boolean {
  if (!wanted.includes("*")) return wanted === word;
  if (wanted === "?*") return !word.startsWith("-");

  const parts = wanted.split("*");
  const hasMiddle = parts.slice(1, -1).every((part) => part.includes("?") || word.includes(part));
  return hasMiddle && word.startsWith(parts[0] ?? "") && word.endsWith(parts.at(-1) ?? "");
}

function withExceptions(rule: Rule, more: readonly string[]): Rule {
  return { ...rule, except: [...new Set([...(rule.except ?? []), ...more])] };
}
