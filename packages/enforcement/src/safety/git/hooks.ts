import { readdir } from "node:fs/promises";
import { basename, resolve } from "node:path";
import type { Loss } from "../loss.js";
import { readArguments } from "./arguments.js";
import type { Invocation } from "./invocation.js";
import { COMMIT_OPTIONS, PUSH_OPTIONS } from "./options.js";
import type { Repository } from "./repository.js";

const MERGE_OPTIONS = "no-verify no-verify-signatures abort quit dry-run m|message= F|file=";

/** The commands whose hooks can stop them (githooks(5)). `-n` means `--no-verify` only where it is declared so. */
const RUNS_HOOKS = new Map([
  ["commit", COMMIT_OPTIONS],
  ["push", PUSH_OPTIONS],
  ["merge", MERGE_OPTIONS],
  ["pull", MERGE_OPTIONS],
  ["rebase", "no-verify abort quit x|exec="],
  ["am", "n|no-verify abort quit S|gpg-sign?"],
  ["cherry-pick", "abort quit"],
  ["revert", "abort quit"],
]);

const OFF = /^(0|false|no|off)$/i;
/** Hook managers that are switched off by their own name. */
const MANAGER = /^(HUSKY|LEFTHOOK|HK|PRE_COMMIT|(GIT_)?HOOKS)$/;
/** Variables that name the hooks to leave out, or say to leave out all. */
const SKIPS =
  /^(SKIP|PREK_SKIP|LEFTHOOK_EXCLUDE|OVERCOMMIT_DISABLED?|HK_SKIP_\w+|(GIT_)?NO_VERIFY)$|(SKIP|DISABLE|(^|_)NO)_(\w+_)?(HOOKS?|PRE_?(COMMIT|PUSH))$|HOOKS?_(SKIP|DISABLED?)$/;

const skipped = (how: string): Loss[] => [{ kind: "skips-hooks", how }];

function skipsByVariable([name, value]: [string, string]): boolean {
  return MANAGER.test(name) ? OFF.test(value) : SKIPS.test(name) && value !== "" && !OFF.test(value);
}

async function holdsHooks(repository: Repository, path: string): Promise<boolean> {
  const names = await readdir(resolve(await repository.top(), path)).catch(() => []);
  return names.some((name) => /^(pre|post|prepare|commit|applypatch)-[a-z-]+$/.test(name));
}

/** Setting hooks up often names their folder before it is filled, so there its name is enough. */
const looksLikeHooksFolder = (path: string): boolean =>
  /hook|husky/i.test(path) && !/(^|[^a-z])(no|none|empty|off|disabled?)([^a-z]|hook|$)/i.test(basename(path));

async function configuresHooksAway({ args }: Invocation, repository: Repository): Promise<Loss[]> {
  const { operands, has } = readArguments(args, "unset unset-all get get-all f|file= type=");
  const at = operands.findIndex((word) => word.toLowerCase() === "core.hookspath");
  if (at < 0 || has("get", "get-all")) return [];

  if (has("unset", "unset-all") || operands[0] === "unset") {
    const current = new Map(await repository.settings()).get("core.hookspath");
    return current && (await holdsHooks(repository, current)) ? skipped("unsetting core.hooksPath") : [];
  }

  const path = operands[at + 1];
  if (path === undefined || looksLikeHooksFolder(path) || (await holdsHooks(repository, path))) return [];
  return skipped("core.hooksPath");
}

/** How a command gets round the repository's hooks, if it does. */
export async function findSkippedHooks(invocation: Invocation, repository: Repository): Promise<Loss[]> {
  if (invocation.subcommand === "config") return configuresHooksAway(invocation, repository);

  const options = RUNS_HOOKS.get(invocation.subcommand);
  if (options === undefined) return [];

  const { has } = readArguments(invocation.args, options);
  if (has("help", "dry-run", "abort", "quit")) return [];
  if (has("no-verify")) return skipped("--no-verify");

  const variable = Object.entries(invocation.environment).find(skipsByVariable);
  if (variable) return skipped(variable[0]);

  const path = invocation.settings.get("core.hookspath");
  return path === undefined || (await holdsHooks(repository, path)) ? [] : skipped("core.hooksPath");
}
