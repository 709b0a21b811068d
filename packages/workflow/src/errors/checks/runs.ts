import { posix, resolve } from "node:path";
import { bucketsOf } from "../../buckets.js";
import { isGone } from "../build/disk.js";
import { type Checker, type Diagnostic, isTestRunner, type KnownError } from "../report.js";
import type { Run } from "./reader.js";

interface PlacedRun extends Run {
  checker: Checker;
  /** The folders that it ran in, from the root. The root is `.`. */
  folders: Set<string>;
}

/** The runs of test runners and linters in one log, and what they prove about earlier errors. */
export class Runs {
  private readonly runs = new Map<string, PlacedRun>();

  /** `task` is the prefix that a workspace tool puts on the lines of one package's script. */
  of(checker: Checker, task: string, folder: string): Run {
    const key = `${checker}\0${task}`;
    const run = this.runs.get(key) ?? {
      checker,
      folders: new Set(),
      isOpen: false,
      hasFinished: false,
      hasFailed: false,
      isPartial: false,
      read: 0,
      counted: 0,
      failedFiles: new Set(),
      countedFiles: 0,
      files: new Map(),
      passedTests: new Set(),
    };

    run.folders.add(folder);
    this.runs.set(key, run);
    return run;
  }

  checkers(): Checker[] {
    return [...this.runs.values()].map(({ checker }) => checker);
  }

  /** Whether every tool that began has ended, with each failure that it counted read. */
  areWhole(): boolean {
    return [...this.runs.values()].every(isWhole);
  }

  /** Whether they are whole, and none failed in a way that could not be read. */
  areClean(): boolean {
    return this.areWhole() && [...this.runs.values()].every(({ hasFailed }) => !hasFailed);
  }

  /** Whether `go test` has compiled the package of this file. */
  hasCompiled(file: string): boolean {
    return [...this.runs.values()].some(({ checker, files }) => {
      return checker === "go test" && (files.get(posix.dirname(file)) ?? "crashed") !== "crashed";
    });
  }

  /** Gives the test of whether an earlier error would have been reported again. In doubt, it would not. */
  reach(
    root: string,
    errors: Diagnostic[],
    isSelection: boolean,
  ): (error: KnownError, isSameCommand: boolean) => boolean {
    const byFile = bucketsOf(errors, ({ checker, file }) => `${checker}\0${file}`);

    return (error, isSameCommand) => {
      const { checker, file, test, code } = error;
      const runs = [...this.runs.values()].filter((run) => run.checker === checker && contains(run, file));
      if (runs.length === 0 || !runs.every(isWhole)) return false;

      const current = byFile.get(`${checker}\0${file}`) ?? [];
      if (!isTestRunner(checker)) {
        const isHidden = code !== "syntax" && current.some((other) => other.code === "syntax");
        return !isHidden && runs.every(({ isPartial }) => !isPartial);
      }

      const failsToLoad = current.some((other) => other.test === undefined);
      if (failsToLoad) return test === undefined;

      // A suite whose hook fails runs none of its tests.
      if (current.some((other) => test?.startsWith(`${other.test} > `))) return false;

      // A path outside the project is another machine's, and a Go test's file may be unknown.
      const isDeleted = !posix.isAbsolute(file) && !file.includes("*") && isGone(resolve(root, file));
      if (isSelection && !isSameCommand && test !== undefined && !isDeleted) {
        return runs.some((run) => run.passedTests.has(test) && hasRun(run, error, false));
      }
      return runs.some((run) => hasRun(run, error, isSameCommand) || (isDeleted && !run.isPartial));
    };
  }
}

function isWhole({ hasFinished, isOpen, read, counted, failedFiles, countedFiles }: Run): boolean {
  return hasFinished && !isOpen && read >= counted && failedFiles.size >= countedFiles;
}

function contains({ folders }: PlacedRun, file: string): boolean {
  return [...folders].some((folder) => folder === "." || file.startsWith(`${folder}/`));
}

function hasRun(run: PlacedRun, { file, test }: KnownError, isSameCommand: boolean): boolean {
  const { files, passedTests, isPartial } = run;
  const extent = files.get(run.checker === "go test" ? posix.dirname(file) : file);
  if (files.size > 0 && !extent) return false;
  if (test !== undefined && passedTests.has(test)) return true;
  if (isPartial || extent === "crashed") return false;
  if (extent === "all" || test === undefined) return true;
  if (extent === "some") return isSameCommand;

  // A quiet run names nothing, and is taken for the whole suite.
  return passedTests.size === 0;
}
