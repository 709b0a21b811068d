import { pathsFor } from "../shell/index.js";
import { type Act, nameOf } from "./call.js";
import { realPathOf } from "./disk.js";

/** How the shared anchors file differs from the last commit. */
export type Uncommitted = "untracked" | "modified";

/**
 * Whether a git command takes away, across the whole project, files that are in this state.
 * It is taken to run at the project's root when its own folder is not known.
 */
export function sweeps({ words, cwd }: Act, state: Uncommitted, root: string): boolean {
  if (words[0] !== "git") return false;
  const at = words.findIndex(
    (word, index) => index > 0 && !word.startsWith("-") && !/^-[cC]$/.test(words[index - 1] ?? ""),
  );
  const args = words.slice(at + 1).filter((_, index, all) => !/^(-[a-z]*m|--message)$/.test(all[index - 1] ?? ""));
  if (!/^(clean|stash|reset|checkout|restore)$/.test(words[at] ?? "") || args.some((arg) => arg.includes(".idumb")))
    return false;
  const operands = args.filter((arg, index) => !arg.startsWith("-") && !/^(-e|--exclude)$/.test(args[index - 1] ?? ""));
  const has = (flag: RegExp): boolean => args.some((arg) => flag.test(arg));
  const { isAbsolute, resolve } = pathsFor(root);
  const start = cwd ? realPathOf(cwd) : root;
  const workTree = words.find((word) => word.startsWith("--work-tree="))?.slice("--work-tree=".length);
  const folder = workTree ? realPathOf(resolve(start, workTree)) : start;
  const named = (path: string): string => nameOf(resolve(folder, path), { root });
  if (isAbsolute(named("."))) return false;
  const isWhole = (paths: string[]): boolean => paths.some((path) => path === ":/" || /^\.\/?$/.test(named(path)));
  switch (words[at]) {
    case "clean":
      return state === "untracked" && isWhole(operands.length > 0 ? operands : ["."]) && has(/^-[a-zA-Z]*[dxX]/);
    case "stash": {
      const paths = operands.slice(operands[0] === "push" ? 1 : 0);
      const takesAll = operands[0] === "save" || paths.length === 0 || isWhole(paths);
      return takesAll && (state === "modified" || has(/^(-[a-z]*[ua][a-z]*|--include-untracked|--all)$/));
    }
    case "reset":
      return state === "modified" && has(/^--hard$/);
    case "checkout":
    case "restore": {
      const onlyUnstages = has(/^(-S|--staged)$/) && !has(/^(-W|--worktree)$/);
      return state === "modified" && isWhole(operands) && !onlyUnstages;
    }
    default:
      return false;
  }
}
