// Other programs that undo uncommitted work when git's output is piped into them.

import type { Act } from "../../gate/call.js";
import { options } from "../../shell/rule.js";
import { type Invocation, readInvocation } from "./invocation.js";

function asApply(args: string[]): string[] | undefined {
  const { operands, has } = options(args, "-p --strip -F --fuzz -r --reject-file");
  const leavesFiles = has("--dry-run -C --check -d --directory -o --output -b --backup");
  const hasOwnPatch = has("-i --input") || operands.length > 1;

  return has("-R --reverse") && !leavesFiles && !hasOwnPatch ? ["git", "apply", "--reverse"] : undefined;
}

function asRestore([first = "", ...rest]: string[], archive: Invocation): string[] | undefined {
  // tar takes its first options without a dash too.
  const { operands, has, values } = options([first.replace(/^(?!-)/, "-"), ...rest], "-f --file -C --directory");
  const extractsHere = has("-x --extract") && values("-C --directory").every((folder) => /^\.\/?$/.test(folder));
  const readsPipe = values("-f --file").every((file) => file === "-");
  if (!extractsHere || !readsPipe || has("-k --keep-old-files --skip-old-files -O --to-stdout")) return undefined;

  const source = options(archive.args, "--format");
  const [revision, ...paths] = source.operands;
  if (revision === undefined || source.has("--prefix --remote -o --output")) return undefined;

  const pathspecs = [operands, paths].find((names) => names.length > 0) ?? ["."];
  return ["git", "restore", "--overlay", `--source=${revision}`, "--", ...pathspecs];
}

/** `git diff | patch -R` and `git archive HEAD | tar x` as the git commands that do the same. Any other step as it is. */
export function asGitStep(act: Act, acts: readonly Act[]): Act {
  const [program, ...args] = act.words;
  if (program !== "patch" && program !== "tar") return act;

  const previous = acts[acts.indexOf(act) - 1];
  const source = previous && readInvocation(previous);
  if (!source || source.cwd !== act.cwd) return act;

  if (program === "patch" && source.subcommand === "diff") return { ...act, words: asApply(args) ?? act.words };
  if (program === "tar" && source.subcommand === "archive")
    return { ...act, words: asRestore(args, source) ?? act.words };
  return act;
}
