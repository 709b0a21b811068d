// Whether a step of a line would change the project's files, told before it runs.

import { isAbsolute } from "node:path";
import type { Act } from "../gate/call.js";
import { readInvocation } from "../safety/git/invocation.js";

const GIT_CHANGES_FILES = /^(am|apply|cherry-pick|clean|merge|mv|pull|rebase|revert)$/;
const EDITORS = /^(sed|perl|patch|rm|mv|cp|prettier|black|isort|gofmt|rustfmt)$/;
const FIXING_WORD = /^(--(fix|write)|fmt|format|\w+:fix|fix)$/;
const WRITING_CODE = /\b(write|append)File|\bwrite_(text|bytes)\(|['"][wa]b?['"]\)/;
const CHANGES_MANIFEST =
  /^((p?npm|yarn|bun|cargo|uv|poetry) (add|remove)|npm (install|i|uninstall)|go get)( -[DSE]| --save\S*| --dev)* [^-]/;
const NO_SOURCE = /^\.(git|idumb)\//;

/** The files of the project that a step names and writes. Making a folder changes no file. */
export function namedChanges({ words: [program], writes }: Act): string[] {
  if (program === "mkdir" || program === "git") return [];

  return writes.map(({ real }) => real).filter((path) => !isAbsolute(path) && !NO_SOURCE.test(path));
}

/** Whether a step is known to change files that it does not name. Staging and committing change none. */
export function changesUnnamedFiles(act: Act): boolean {
  if (act.effect === "reads") return false;

  if (act.kind === "inline") return WRITING_CODE.test(`${act.words.join(" ")} ${act.input ?? ""}`);

  const git = readInvocation(act);
  if (!git) {
    if (CHANGES_MANIFEST.test(act.words.join(" "))) return true;

    const [program = "", ...args] = act.words;
    const isEditor = EDITORS.test(program) || args.some((arg) => FIXING_WORD.test(arg));
    return act.kind !== "check" && act.hasHiddenTargets && isEditor;
  }

  const has = (...words: string[]): boolean => words.some((word) => git.args.includes(word));
  if (git.subcommand === "rm") return !has("--cached");
  if (git.subcommand === "reset") return has("--hard");
  if (git.subcommand === "stash") return has("pop", "apply");
  if (git.subcommand === "restore") return !has("--staged", "-S") || has("--worktree", "-W");
  if (git.subcommand === "checkout" || git.subcommand === "switch") return !has("-b", "-B", "-c", "-C", "--create");
  return GIT_CHANGES_FILES.test(git.subcommand);
}
