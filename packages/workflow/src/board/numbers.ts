import { mkdirSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { errnoOf } from "@idumb/core";
import { highestNumber } from "../todo/index.js";
import { namesIn, readerOf } from "./files.js";
import { askGit, askGitForLines } from "./git.js";
import { INDEX } from "./task-index.js";

const MAX_BRANCHES = 50;
const NUMBER_IN_USE = '^### [0-9]{1,7}\\. |^<!-- Task numbers up to [0-9]{1,7} |"next_project_number": *[0-9]{1,7}';

/**
 * Hands out task numbers that no other branch or worktree of the repository has. Each number that is handed out
 * leaves an empty file in git's common folder. Only one process can create it, so no lock is needed.
 */
export class TaskNumbers {
  private readonly claimed = new Set<number>();

  private constructor(
    private readonly claims: string | undefined,
    private readonly highestElsewhere: number,
  ) {}

  /** One instance serves one transaction, whose plan gets the same numbers each time it runs. */
  static async open(root: string, todoPath: string): Promise<TaskNumbers> {
    const common = await askGit(root, "rev-parse", "--git-common-dir");
    if (common === undefined) return new TaskNumbers(undefined, 0);

    const claims = resolve(root, common.trim(), "idumb", "task-numbers");
    const elsewhere = await Promise.all([onBranches(root, todoPath), inWorktrees(root, todoPath)]);
    const used = [...namesIn(claims).map(Number), ...elsewhere.flat()].filter(Number.isSafeInteger);

    return new TaskNumbers(
      claims,
      used.reduce((highest, number) => Math.max(highest, number), 0),
    );
  }

  /** The first free number from `lowest` on. */
  take(lowest: number): number {
    let number = Math.max(lowest, this.highestElsewhere + 1);
    while (!this.claim(number)) number++;

    return number;
  }

  private claim(number: number): boolean {
    if (this.claims === undefined || this.claimed.has(number)) return true;

    try {
      mkdirSync(this.claims, { recursive: true });
      writeFileSync(join(this.claims, String(number)), "", { flag: "wx" });
    } catch (error) {
      // A read-only git folder must not keep anyone from adding a task.
      if (errnoOf(error) === "EEXIST" && namesIn(this.claims).includes(String(number))) return false;
    }

    this.claimed.add(number);
    return true;
  }
}

/** Covers what left no claim here: tasks that were fetched, or written by hand. */
async function onBranches(root: string, todoPath: string): Promise<number[]> {
  const newest = ["--sort=-committerdate", `--count=${MAX_BRANCHES}`, "--format=%(objectname)"];
  const tips = new Set(await askGitForLines(root, "for-each-ref", ...newest, "refs/heads", "refs/remotes"));
  if (tips.size === 0) return [];

  const onlyMatches = ["-h", "-o", "--no-line-number", "--no-column", "--no-color", "-E", NUMBER_IN_USE];
  const matches = await askGitForLines(root, "grep", ...onlyMatches, ...tips, "--", todoPath, INDEX);

  return matches.map((match) => Number(/\d+/.exec(match)?.[0]) - (match.startsWith('"') ? 1 : 0));
}

async function inWorktrees(root: string, todoPath: string): Promise<number[]> {
  const listing = await askGit(root, "worktree", "list", "--porcelain");
  const others = (listing?.match(/(?<=^worktree ).+/gm) ?? []).filter((folder) => resolve(folder) !== root);

  const texts = await Promise.all(others.map((folder) => readerOf(folder)(todoPath).catch(() => undefined)));
  return texts.map((text) => highestNumber(text ?? ""));
}
