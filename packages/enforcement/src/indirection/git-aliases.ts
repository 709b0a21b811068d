import type { Act } from "../gate/call.js";
import { expandAlias } from "../safety/git/aliases.js";
import { readInvocation } from "../safety/git/invocation.js";
import { Repository } from "../safety/git/repository.js";
import type { Launch } from "./launch.js";

/** `earlier` are the steps before it, which may define the alias. */
export async function gitAlias(act: Act & { cwd: string }, earlier: readonly Act[]): Promise<Launch[]> {
  const invocation = act.effect === "reads" ? undefined : readInvocation(act);
  if (!invocation) return [];

  const before = earlier.flatMap((step) => readInvocation(step) ?? []);
  const alias = await expandAlias(invocation, new Repository(act.cwd, invocation.location), before);
  if (!alias) return [];

  const { subcommand } = invocation;
  return [{ source: `the git alias "${subcommand}"`, names: [`git ${subcommand}`], ...alias }];
}
