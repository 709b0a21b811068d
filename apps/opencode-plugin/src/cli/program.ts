import { findRoot, IdumbError, messageOf, Workspace } from "@idumb/core";
import { type Command, checkedValue, type Group, Input, openProject } from "@idumb/engine";
import { CommanderError, Option, Command as Program } from "commander";
import { INTERRUPTED, interruption } from "./interrupt.js";
import { canAsk, pickFromList } from "./pick.js";
import { print } from "./print.js";
import { progressOn } from "./progress.js";

const [SUCCESS, FINDING, USAGE] = [0, 1, 2];

/** Runs one command line, and gives the exit code. */
export async function runCli(groups: readonly Group[], version: string, argv: string[]): Promise<number> {
  let exitCode = SUCCESS;
  const program = new Program("idumb")
    .description("Governance for the OpenCode coding agent")
    .version(version)
    // Else a `--version` among a subcommand's words prints the version and reports success.
    .enablePositionalOptions()
    .exitOverride()
    .showHelpAfterError("Add --help to see the usage.");

  for (const group of groups) {
    const parent = program.command(group.name).description(group.help);
    for (const command of group.commands) {
      const subcommand = command.name.split(" ")[1];
      const target = subcommand ? parent.command(subcommand).description(command.help) : parent;
      define(target, command, async (input) => {
        exitCode = await execute(command, input);
      });
    }
  }

  try {
    await program.parseAsync(withDefaultSubcommand(groups, argv));
    return exitCode;
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? SUCCESS : USAGE;
    print(process.stderr, `idumb: ${messageOf(error)}`);
    return error instanceof IdumbError && error.kind === "usage" ? USAGE : FINDING;
  }
}

/** `idumb anchor` means `idumb anchor list`. Commander's own default would hide a mistyped subcommand. */
function withDefaultSubcommand(groups: readonly Group[], argv: string[]): string[] {
  const [name, next, ...rest] = argv.slice(2);
  const commands = groups.find((group) => group.name === name)?.commands ?? [];

  // Else the default would get the words of `anchor --local add x`, and blame an option that is right.
  const subcommand = rest.find((word) => commands.some((one) => one.name === `${name} ${word}`));
  if (subcommand && next?.startsWith("--") && next !== "--help") {
    return argv.toSpliced(argv.indexOf(subcommand, 4), 1).toSpliced(3, 0, subcommand);
  }

  const fallback = commands.find((one) => one.fallback === "empty");
  const isBare = next === undefined || (next.startsWith("--") && next !== "--help");
  return fallback && isBare ? argv.toSpliced(2, 1, ...fallback.name.split(" ")) : argv;
}

function define(target: Program, command: Command, run: (input: Input) => Promise<void>): void {
  const args = command.args ?? [];
  if (args.some(({ text }) => text))
    target.showHelpAfterError("Put text that holds a dash in quotes. Add --help to see the usage.");
  if (args.some(({ verbatim }) => verbatim)) target.allowUnknownOption();
  for (const { name, help, optional, text, repeats } of args) {
    const label = text || repeats ? `${name}...` : name;
    target.argument(optional ? `[${label}]` : `<${label}>`, help);
  }
  for (const spec of (command.options ?? []).filter(({ only }) => only !== "slash")) {
    const help = spec.choices ? `${spec.choices.join(", ")}. ${spec.help}` : spec.help;
    const option = new Option(
      `--${spec.name}${spec.value ? ` <${spec.value}${spec.variadic ? "..." : ""}>` : ""}`,
      help,
    );
    if (spec.value) option.argParser((value, earlier: string[] = []) => [...earlier, checkedValue(spec, value)]);
    target.addOption(option);
  }
  target
    .option("--json", "Print JSON")
    .action(() =>
      run(
        new Input(
          Object.fromEntries([
            ...args.map((argument, index) => [argument.name, valueFor(argument, target.processedArgs[index])]),
            ...target.options.map((option) => [option.name(), target.getOptionValue(option.attributeName())]),
          ]),
        ),
      ),
    );
}

function valueFor({ repeats }: { repeats?: boolean }, given: string | string[] = []): string | string[] | undefined {
  const words = [given].flat();
  if (words.length === 0) return undefined;

  return repeats ? words : words.join(" ");
}

async function execute(command: Command, input: Input): Promise<number> {
  const progress = progressOn(process.stderr);
  const onProblem = (problem: string): void => {
    progress.clear();
    print(process.stderr, `idumb: warning: ${problem}`);
  };
  const workspace = new Workspace(findRoot(process.cwd()), { onProblem });
  const signal = interruption();
  const context = {
    ...openProject(workspace),
    invokedVia: "cli" as const,
    lineage: [],
    pick: canAsk() && !input.has("json") ? pickFromList : undefined,
    signal,
    onProgress: progress.show,
  };

  try {
    const { text, data, isFinding } = await command.run(input, context).finally(progress.clear);

    if (input.has("json")) process.stdout.write(`${JSON.stringify(data ?? null, null, 2)}\n`);
    else print(process.stdout, text, command.name);
    if (signal.aborted) return INTERRUPTED;
    return isFinding ? FINDING : SUCCESS;
  } catch (error) {
    if (!signal.aborted) throw error;
    print(process.stderr, "idumb: stopped.");
    return INTERRUPTED;
  }
}
