import type { Runs } from "../checks/runs.js";
import type { Commands } from "../checks/silent.js";
import type { BuildReport, KnownError } from "../report.js";
import { reachOf } from "./reach.js";
import type { Compiler, Evidence } from "./tool.js";

interface Log extends Evidence {
  runs: Runs;
  commands: Commands;
  hasPassed: boolean;
  /** Set for a command that was run, and not for a saved log. */
  commandId: string | undefined;
}

function compilerOf({ file, code }: KnownError): Compiler | undefined {
  if (code?.startsWith("TS")) return "tsc";
  if (file.endsWith(".lean")) return "lake";
  return file.endsWith(".rs") ? "cargo" : undefined;
}

/** Which earlier errors a readable log shows to be gone. Each tool speaks only for its own. */
export function verdictOf(log: Log): BuildReport["hasReached"] {
  const { root, progress, runs, commands, hasPassed, commandId } = log;
  const checkers: string[] = runs.checkers();
  const compileErrors = log.errors.filter(({ checker }) => !checker);
  const reachOfCompilers = reachOf({ root, progress, errors: compileErrors });
  const reachOfChecks = runs.reach(root, log.errors, commands.selectsTests);

  const passedSilently = (program: string, file: string): boolean => {
    const hasEnded = commandId !== undefined || (checkers.length > 0 && runs.areWhole());
    const hasSpoken =
      program === "tsc" ? compileErrors.length > 0 || progress.hasFailureLine : checkers.includes(program);
    const hasRun = (later: string): boolean => hasPassed || checkers.includes(later);

    return hasEnded && !hasSpoken && commands.hasStarted(program, file, hasRun);
  };

  const hasCompiled = (error: KnownError): boolean => {
    if (compileErrors.length > 0) return reachOfCompilers(error);

    const isOnlyABuild = commandId !== undefined && checkers.length === 0 && !commands.names("eslint");
    if (hasPassed && isOnlyABuild) return true;

    const compiler = compilerOf(error);
    if (compiler && progress.succeeded.has(compiler)) return runs.areWhole();
    if (compiler === "tsc") return passedSilently("tsc", error.file);
    return error.file.endsWith(".go") && runs.hasCompiled(error.file);
  };

  return (error) => {
    const isSameCommand = commandId !== undefined && error.commandId === commandId;
    if (hasPassed && isSameCommand && runs.areWhole()) return true;

    // A registry may hold mypy's errors as those of any compiler.
    const checker = error.checker ?? (checkers.includes("mypy") && /\.pyi?$/.test(error.file) ? "mypy" : undefined);
    if (!checker) return hasCompiled(error);

    if (checker === "eslint" && passedSilently(checker, error.file)) return true;
    return reachOfChecks({ ...error, checker }, isSameCommand);
  };
}
