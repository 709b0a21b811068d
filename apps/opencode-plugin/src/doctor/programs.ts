import { excerpt, type RunOptions, type RunResult, runGit, runProgram } from "@idumb/core";
import type { Context } from "@idumb/engine";
import type { Check } from "./check.js";

const TIMEOUT_SECONDS = 15;

export async function checkGit(context: Context): Promise<Check[]> {
  const git = (...args: string[]): Promise<RunResult> => runGit(args, optionsFor(context));
  const repository = await git("rev-parse", "--show-toplevel");
  if (repository.ending !== "exited") {
    return [{ message: failureOf("git", repository), fix: "Install git and put it on the PATH." }];
  }
  if (repository.code !== 0) {
    const message = `no usable repository, so tasks are not committed (${excerpt(repository.stderr, 200)})`;
    return [{ message, fix: "Run git init in the project's root, or mend what git names." }];
  }
  const identities = await Promise.all([git("var", "GIT_AUTHOR_IDENT"), git("var", "GIT_COMMITTER_IDENT")]);
  if (identities.every(({ code }) => code === 0)) {
    return [{ message: "a repository, with a name and email for commits" }];
  }
  if (!context.workspace.settings.workflow.autoCommit) return [{ message: "a repository; automatic commits are off" }];
  const fix = 'Run: git config --global user.name "Your Name"; git config --global user.email you@example.com';
  return [{ message: "git has no name or email, so commits fail", fix }];
}

export async function checkLean(context: Context): Promise<Check[]> {
  const result = await runProgram("lake", ["--version"], optionsFor(context));
  if (result.code === 0) return [{ message: excerpt(result.stdout, 100) }];
  const fix = "Install Lean with elan (https://lean-lang.org/install), then run lake --version in the project.";
  return [{ message: failureOf("lake", result), fix }];
}

export function optionsFor({ workspace, signal }: Context): RunOptions {
  return { cwd: workspace.root, timeoutMs: TIMEOUT_SECONDS * 1000, ...(signal && { signal }) };
}

export function failureOf(program: string, { ending, output }: RunResult): string {
  if (ending === "missing") return `${program} is not on the PATH, or cannot be started`;
  if (ending === "timeout") return `${program} gave no answer in ${TIMEOUT_SECONDS} seconds`;
  return `${program} gave no version: ${excerpt(output, 200) || "it printed nothing"}`;
}
