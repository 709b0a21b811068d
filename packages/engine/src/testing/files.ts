import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";

const GIT_CONFIG = "[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n";

/** A git repository in an empty home folder. */
export class ScratchRepository {
  readonly root: string;

  /** Commits `files`. `HOME` must name `home`, where git finds its settings. */
  constructor(home: string, files: Record<string, unknown>) {
    this.root = join(home, "project");

    this.write("../.gitconfig", GIT_CONFIG);
    for (const [path, content] of Object.entries(files)) this.write(path, content);

    this.git("init", "--quiet", "--template=");
    this.git("add", ".");
    this.git("commit", "--quiet", "--message", "Start");
  }

  path(path: string): string {
    return resolve(this.root, path);
  }

  exists(path: string): boolean {
    return existsSync(this.path(path));
  }

  read(path: string): string {
    return readFileSync(this.path(path), "utf8");
  }

  /** Anything but text is written as JSON. */
  write(path: string, content: unknown): void {
    mkdirSync(dirname(this.path(path)), { recursive: true });
    writeFileSync(this.path(path), typeof content === "string" ? content : JSON.stringify(content));
  }

  git(...args: string[]): string {
    return execFileSync("git", args, { cwd: this.root, encoding: "utf8", stdio: "pipe" }).trimEnd();
  }
}

type Contents = Map<string, string | undefined>;

/** Remembers what the model's calls changed, so that a revert can take it back. */
export class Snapshots {
  private readonly steps: { message: string; before: Contents }[] = [];

  constructor(
    private readonly repository: ScratchRepository,
    readonly isOn: boolean,
  ) {}

  async recording<T>(message: string, work: () => Promise<T>): Promise<T> {
    if (!this.isOn) return work();

    const before = this.contents();
    this.steps.push({ message, before });
    const result = await work();
    const after = this.contents();

    for (const path of after.keys()) {
      if (before.get(path) === after.get(path)) before.delete(path);
      else before.set(path, before.get(path));
    }
    return result;
  }

  /** Gives the absolute paths of the files that were restored. */
  restore(messages: readonly string[]): string[] {
    const { repository } = this;
    const undone = this.steps.filter(({ message }) => messages.includes(message));
    const oldest: Contents = new Map(undone.toReversed().flatMap(({ before }) => [...before]));

    for (const [path, text] of oldest) {
      if (text === undefined) rmSync(repository.path(path), { force: true });
      else repository.write(path, text);
    }
    return [...oldest.keys()].map((path) => repository.path(path));
  }

  private contents(): Contents {
    const { repository } = this;
    const listed = repository.git("ls-files", "--cached", "--others", "--exclude-standard").split("\n");

    return new Map(listed.filter((path) => repository.exists(path)).map((path) => [path, repository.read(path)]));
  }
}
