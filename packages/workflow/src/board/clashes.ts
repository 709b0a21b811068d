import { parseTodo } from "../todo/index.js";
import type { Task } from "../todo/types.js";
import { askGit, askGitForLines, textAt } from "./git.js";
import { tasksByNumber } from "./links.js";
import type { Snapshot } from "./todo-file.js";

const MAX_VERSIONS = 40;

/** Whether these are different tasks with one number. One task that is listed twice is for a person to settle. */
export function isClash(sameNumber: readonly Task[]): boolean {
  return sameNumber.length > 1 && new Set(sameNumber.map(({ title }) => title)).size === sameNumber.length;
}

export function clashesIn(tasks: readonly Task[]): Map<number, Task[]> {
  return new Map([...tasksByNumber(tasks)].filter(([, sameNumber]) => isClash(sameNumber)));
}

export function linksOf({ parent, dependencies }: Task): number[] {
  return parent === undefined ? dependencies : [parent, ...dependencies];
}

/** What git remembers of TODO.md from before two tasks came to share a number. */
export class TodoHistory {
  private readonly versions = new Map<string, Task[]>();
  private commits: string[] | undefined;

  constructor(private readonly todo: Snapshot) {}

  /** The one of these tasks that the upstream branch has, if it has only one. */
  async published(clash: readonly Task[]): Promise<Task | undefined> {
    // A rebase leaves the branch for a while, and builds on what is upstream.
    const isOnBranch = (await askGit(this.todo.root, "symbolic-ref", "--quiet", "HEAD")) !== undefined;

    return onlyOneIn(await this.tasksAt(isOnBranch ? "@{upstream}" : "HEAD"), clash);
  }

  /** The one of these tasks that `linking` meant: the only one there was, in a version that had the link already. */
  async meantBy(linking: Task, clash: readonly Task[]): Promise<Task | undefined> {
    const { root, path } = this.todo;

    // After a rebase, only the reflog leads to the commits as they were written.
    const everywhere = ["--all", "--reflog", "--full-history", `--max-count=${MAX_VERSIONS}`];
    this.commits ??= await askGitForLines(root, "rev-list", ...everywhere, "--", path);

    for (const commit of this.commits) {
      const tasks = await this.tasksAt(commit);
      const meant = onlyOneIn(tasks, clash);
      const earlier = tasks.find(({ number, title }) => number === linking.number && title === linking.title);

      if (meant && earlier && linksOf(earlier).includes(meant.number)) return meant;
    }
    return undefined;
  }

  private async tasksAt(revision: string): Promise<Task[]> {
    const { root, path, folder } = this.todo;
    const tasks = this.versions.get(revision) ?? parseTodo((await textAt(root, revision, path)) ?? "", folder);

    this.versions.set(revision, tasks);
    return tasks;
  }
}

function onlyOneIn(version: readonly Task[], clash: readonly Task[]): Task | undefined {
  const present = clash.filter((task) => version.some((one) => one.number === task.number && one.title === task.title));
  return present.length === 1 ? present[0] : undefined;
}
