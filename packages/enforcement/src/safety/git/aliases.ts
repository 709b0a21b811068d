import { options } from "../../shell/rule.js";
import { list } from "../../shell/text.js";
import type { Invocation } from "./invocation.js";
import type { Repository } from "./repository.js";
import { shellLine } from "./shell-line.js";
import { ENTRY_BY_SUBCOMMAND } from "./table/index.js";

/** git lets no alias hide a command of its own, so these need no look at the settings. */
const COMMON = new Set(list("add commit config init clone remote status diff log show bisect notes"));

/** The aliases that earlier steps of the line define with `git config`. */
function definedBy(earlier: readonly Invocation[]): [string, string][] {
  return earlier
    .filter(({ subcommand }) => subcommand === "config")
    .map(({ args }) => options(args, "-f --file").operands.slice(-2))
    .map(([key = "", value = ""]) => [key.toLowerCase(), value]);
}

/** The shell code that an alias stands for, and where it runs. Undefined if the subcommand is no alias. */
export async function expandAlias(
  invocation: Invocation,
  repository: Repository,
  earlier: readonly Invocation[],
): Promise<{ code: string; cwd: string } | undefined> {
  const { subcommand, args } = invocation;
  if (COMMON.has(subcommand) || ENTRY_BY_SUBCOMMAND.has(subcommand)) return undefined;

  const settings = new Map([...(await repository.settings()), ...definedBy(earlier), ...invocation.settings]);
  const alias = settings.get(`alias.${subcommand.toLowerCase()}`);
  if (alias === undefined) return undefined;

  // What the alias starts inherits the line's variables and settings.
  const given = [...definedBy(earlier), ...invocation.settings].flatMap(([key, value], at) => [
    `GIT_CONFIG_KEY_${at}=${key}`,
    `GIT_CONFIG_VALUE_${at}=${value}`,
  ]);
  const variables = Object.entries({ ...invocation.environment, ...invocation.location });
  const inherited = [...variables.map(([name, value]) => `${name}=${value}`), ...given];

  const isShell = alias.startsWith("!");
  const code = shellLine(isShell ? alias.slice(1) : `git ${alias}`, args);
  return {
    code: shellLine("env", [...inherited, "sh", "-c", code, subcommand, ...args]),
    cwd: isShell ? await repository.top() : repository.cwd,
  };
}
