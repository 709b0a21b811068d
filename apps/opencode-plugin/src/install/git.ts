import { existsSync } from "node:fs";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { dirname, join, relative, resolve, sep } from "node:path";
import { excerpt, IdumbError, type RunResult, runGit } from "@idumb/core";

const TIMEOUT_MS = 15_000;

/** What the installer asks of a project's git repository. */
export class Repository {
  private constructor(
    private readonly root: string,
    private readonly excludeFile: string,
  ) {}

  /** Undefined outside git. Throws IdumbError when git cannot read the repository. */
  static async at(root: string): Promise<Repository | undefined> {
    if (!existsSync(join(root, ".git"))) return undefined;

    const { code, stdout, stderr } = await git(root, "rev-parse", "--git-path", "info/exclude");
    if (code === 0) return new Repository(root, resolve(root, stdout.trim()));

    const reason = excerpt(stderr, 200);
    throw new IdumbError(
      "storage",
      `git cannot tell which files of ${root} are shared (${reason}). Nothing was changed.`,
    );
  }

  /** Whether `git add` would leave the path out. A tracked file is never ignored. */
  async ignores(path: string): Promise<boolean> {
    return (await git(this.root, "check-ignore", "--quiet", "--", this.nameOf(path))).code === 0;
  }

  /** The pattern, as "file:line:pattern", that keeps new files in this folder out of git. */
  async patternHiding(folder: string): Promise<string | undefined> {
    const check = (flag: string): Promise<RunResult> =>
      git(this.root, "check-ignore", "--no-index", flag, "--", this.nameOf(folder));

    // With --verbose alone, a pattern that includes the folder again would count as a match.
    if ((await check("--quiet")).code !== 0) return undefined;
    return (await check("--verbose")).stdout.split("\t")[0];
  }

  async tracks(path: string): Promise<boolean> {
    return (await git(this.root, "ls-files", "--error-unmatch", "--", this.nameOf(path))).code === 0;
  }

  /** Hides a file from git in this clone only. The lines go first, so that taking them out restores every byte. */
  async exclude(path: string): Promise<void> {
    const text = await this.readExcludes();
    const lines = this.linesFor(path);
    if (text.includes(lines)) return;

    await mkdir(dirname(this.excludeFile), { recursive: true });
    await writeFile(this.excludeFile, lines + text, "latin1");
  }

  /** Undoes `exclude` for those paths that are gone from every worktree, since all worktrees share the list. */
  async dropUnusedExcludes(paths: readonly string[]): Promise<void> {
    const { stdout } = await git(this.root, "worktree", "list", "--porcelain");
    const worktrees = [this.root, ...(stdout.match(/(?<=^worktree ).+/gm) ?? [])];
    const unused = paths.filter((path) => !worktrees.some((folder) => existsSync(join(folder, this.nameOf(path)))));

    const before = await this.readExcludes();
    const after = unused.reduce((text, path) => text.replace(this.linesFor(path), ""), before);
    if (after !== before) await writeFile(this.excludeFile, after, "latin1");
  }

  /** As latin1, which keeps the bytes of any encoding. */
  private async readExcludes(): Promise<string> {
    return existsSync(this.excludeFile) ? readFile(this.excludeFile, "latin1") : "";
  }

  private linesFor(path: string): string {
    return `# Your own iDumb set-up. idumb uninstall removes this.\n/${this.nameOf(path)}\n`;
  }

  private nameOf(path: string): string {
    return relative(this.root, path).replaceAll(sep, "/");
  }
}

export function git(cwd: string, ...args: string[]): Promise<RunResult> {
  return runGit(args, { cwd, timeoutMs: TIMEOUT_MS });
}
