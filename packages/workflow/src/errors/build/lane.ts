import type { Reader } from "../checks/reader.js";
import { READERS } from "../checks/readers.js";
import type { Runs } from "../checks/runs.js";
import type { Diagnostic } from "../report.js";
import { parseCargo } from "./cargo.js";
import { parseCommon } from "./common.js";
import { parseGo } from "./go.js";
import { parseLean } from "./lean.js";
import type { Draft, Progress } from "./tool.js";
import { parseTsc } from "./tsc.js";
import { pathFrom } from "./workspace.js";

export interface LaneContext {
  root: string;
  progress: Progress;
  runs: Runs;
  folderOf(task: string): string;
  keep(diagnostic: Diagnostic): void;
}

/** Reads the lines of one task on one stream. Test runners and linters get each line first, and then compilers. */
export class Lane {
  private readonly readers: Reader[];
  private draft: Draft | undefined;

  constructor(
    private readonly context: LaneContext,
    private readonly task: string,
  ) {
    this.readers = READERS.map(({ checker, open }) => {
      const run = () => context.runs.of(checker, task, context.folderOf(task));
      const report = (diagnostic: Diagnostic): void => {
        run().read++;
        run().failedFiles.add(diagnostic.file);
        context.keep({ ...diagnostic, checker });
      };

      return open({ root: context.root, run, report, path: (printed) => this.path(printed) });
    });
  }

  take(line: string): void {
    const isTaken = this.readers.some((reader) => reader.take(line));
    if (!isTaken && this.draft?.take?.(line)) return;

    this.keepDraft();
    if (isTaken || !line) return;

    const { progress } = this.context;
    this.draft =
      parseLean(line, progress) ??
      parseTsc(line, progress) ??
      parseCommon(line, progress) ??
      parseCargo(line, progress) ??
      parseGo(line, progress);
  }

  end(): void {
    this.keepDraft();
    for (const reader of this.readers) reader.end?.();
  }

  private keepDraft(): void {
    const diagnostic = this.draft?.diagnostic;
    if (diagnostic?.file) this.context.keep({ ...diagnostic, file: this.path(diagnostic.file) });
    this.draft = undefined;
  }

  private path(printed: string): string {
    return pathFrom(this.context.root, this.context.folderOf(this.task), printed);
  }
}
