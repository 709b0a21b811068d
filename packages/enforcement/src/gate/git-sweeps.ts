import type { Act } from "./call.js";

/** How the shared anchors file differs from the last commit. */
export type Uncommitted = "untracked" | "modified";

/** Whether a git command takes away, across the whole tree, files that are in this state. */
export function sweeps({ words }: Act, state: Uncommitted): boolean {
  const at =
    words[0] === "git"
      ? words.findIndex((word, index) => index > 0 && !word.startsWith("-") && !/^-[cC]$/.test(words[index - 1] ?? ""))
      : -1;
  const args = words.slice(at + 1).filter((_, index, all) => !/^(-m|--message)$/.test(all[index - 1] ?? ""));
  if (at < 0 || args.some((arg) => arg.includes(".idumb"))) return false;
  const operands = args.filter((arg, index) => !arg.startsWith("-") && !/^(-e|--exclude)$/.test(args[index - 1] ?? ""));
  const has = (flag: RegExp): boolean => args.some((arg) => flag.test(arg));
  const isWhole = (paths: string[]): boolean => paths.length === 0 || paths.some((path) => /^(\.\/?|:\/)$/.test(path));
  switch (words[at]) {
    case "clean":
      return state === "untracked" && isWhole(operands) && has(/^-[a-zA-Z]*[dxX]/);
    case "stash": {
      const takesAll = operands[0] === "save" || isWhole(operands.slice(operands[0] === "push" ? 1 : 0));
      return takesAll && (state === "modified" || has(/^(-[a-z]*[ua][a-z]*|--include-untracked|--all)$/));
    }
    case "reset":
      return state === "modified" && has(/^--hard$/);
    case "checkout":
    case "restore":
      return (
        state === "modified" && operands.length > 0 && isWhole(operands) && !(has(/^--staged$/) && !has(/^--worktree$/))
      );
    default:
      return false;
  }
}
