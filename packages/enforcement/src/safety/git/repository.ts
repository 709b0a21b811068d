import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { runGit } from "@idumb/core";
import { isUnknown } from "./arguments.js";

const TIMEOUT_MS = 10_000;
const MAX_OUTPUT = 32_000_000;
/** A file system monitor is a program that the repository's settings name, and judging runs none. */
const SETTINGS = ["-c", "core.fsmonitor=false", "-c", "core.quotePath=false"];

/** git gave no whole answer, so what would be lost is not known. */
export class NoAnswer extends Error {}

export interface Ref {
  /** In full: `refs/heads/main`. */
  name: string;
  id: string;
}

/** Asks git questions from one folder. It changes nothing, and asks each question once. */
export class Repository {
  readonly cwd: string;
  readonly #location: Record<string, string>;
  readonly #answers = new Map<string, Promise<string | undefined>>();

  constructor(cwd: string, location: Record<string, string> = {}) {
    this.cwd = cwd;
    this.#location = location;
  }

  /** Undefined when git fails, as it does outside a repository or over a name that it does not know. */
  ask(args: string[], input = ""): Promise<string | undefined> {
    const key = JSON.stringify([args, input]);
    const answer = this.#answers.get(key) ?? this.#run(args, input);

    this.#answers.set(key, answer);
    return answer;
  }

  async #run(args: string[], input: string): Promise<string | undefined> {
    const env = { ...this.#location, LC_ALL: "C" };
    const limits = { timeoutMs: TIMEOUT_MS, maxChars: MAX_OUTPUT };
    const { code, stdout, ending } = await runGit([...SETTINGS, ...args], { cwd: this.cwd, env, input, ...limits });

    if (ending === "timeout" || stdout.length >= MAX_OUTPUT) throw new NoAnswer();
    return code === 0 ? stdout : undefined;
  }

  async line(args: string[], input?: string): Promise<string | undefined> {
    return (await this.ask(args, input))?.replace(/\n$/, "") || undefined;
  }

  async lines(args: string[]): Promise<string[]> {
    return (await this.line(args))?.split("\n") ?? [];
  }

  /** The answer to a question that has `-z` in it. */
  async fields(args: string[], input?: string): Promise<string[]> {
    return (await this.ask(args, input))?.split("\0").slice(0, -1) ?? [];
  }

  /** Whether a word is one that the line does not spell out. A file may well have a `$` in its name. */
  cannotSee(word: string): boolean {
    return isUnknown(word) && !existsSync(resolve(this.cwd, word));
  }

  /** A pathspec that cannot be seen may name anything, as an empty list does. */
  knownPathspecs(pathspecs: string[]): string[] {
    return pathspecs.some((pathspec) => this.cannotSee(pathspec)) ? [] : pathspecs;
  }

  /** The root of the working tree. */
  async top(): Promise<string> {
    return resolve((await this.line(["rev-parse", "--show-toplevel"])) ?? this.cwd);
  }

  /** Whether git's own folder holds one of these files, by which it remembers an operation under way. */
  async hasState(...names: string[]): Promise<boolean> {
    const folder = await this.line(["rev-parse", "--absolute-git-dir"]);
    return folder !== undefined && names.some((name) => existsSync(join(folder, name)));
  }

  /** The id of the commit, or other object, that a revision leads to. */
  async resolve(revision: string, type = "commit"): Promise<string | undefined> {
    if (isUnknown(revision) || /^-./.test(revision)) return undefined;

    const name = revision === "-" ? "@{-1}" : revision;
    return this.line(["rev-parse", "--verify", "--quiet", `${name}^{${type}}`]);
  }

  /** The full name of the current branch, or `HEAD` when it is detached. */
  async head(): Promise<string> {
    return (await this.line(["symbolic-ref", "--quiet", "HEAD"])) ?? "HEAD";
  }

  /** Branches, tags and remote-tracking branches, without those that only point at another. */
  async refs(): Promise<Ref[]> {
    const format = "--format=%(objectname) %(refname) %(symref)";
    const lines = await this.lines(["for-each-ref", format, "refs/heads", "refs/tags", "refs/remotes"]);

    return lines.flatMap((line) => {
      const [id = "", name = "", target] = line.split(" ");
      return target ? [] : [{ name, id }];
    });
  }

  /** The configured settings, by lower-case key. */
  async settings(): Promise<[key: string, value: string][]> {
    const fields = await this.fields(["config", "--list", "-z"]);

    return fields.map((field) => {
      const [key = "", ...value] = field.split("\n");
      return [key.toLowerCase(), value.length > 0 ? value.join("\n") : "true"];
    });
  }

  /** The submodules that are checked out. */
  async submodules(pathspecs: string[], isRecursive: boolean): Promise<Repository[]> {
    const entries = await this.fields(["ls-files", "--stage", "-z", "--", ...pathspecs]);
    const direct = entries
      .filter((entry) => entry.startsWith("160000 "))
      .map((entry) => resolve(this.cwd, entry.slice(entry.indexOf("\t") + 1)))
      .filter((folder) => existsSync(join(folder, ".git")))
      .map((folder) => new Repository(folder));

    const all = [...direct];
    for (const submodule of isRecursive ? direct : []) all.push(...(await submodule.submodules([], true)));
    return all;
  }
}
