import { excerpt, IdumbError, type Workspace } from "@idumb/core";
import { MAX_BYTES, readerOf } from "../../board/files.js";
import type { BuildReport } from "../report.js";
import { openErrorsOf } from "./book.js";
import { formatFile, parseFile } from "./file.js";
import { mergeReport } from "./merge.js";
import { applyRefinements, checkRefinements } from "./refine.js";
import { ERRORS_PATH, type ErrorBook, type Merge, type Tracked } from "./types.js";

export { type BuildError, ERRORS_PATH, type ErrorBook, type ErrorGroup } from "./types.js";
export { checkRefinements, openErrorsOf };

/** A project's errors.json. Every method throws an IdumbError for a file that must not be overwritten. */
export class ErrorRegistry {
  constructor(private readonly workspace: Workspace) {}

  /** Empty if there is no file. Creates nothing. */
  async read(): Promise<ErrorBook> {
    return (await this.load()).book;
  }

  /** What `update` would give, without writing. */
  async preview(report: BuildReport): Promise<Merge> {
    return mergeReport(await this.load(), report, new Date().toISOString());
  }

  update(report: BuildReport): Promise<Merge> {
    return this.edit((draft) => mergeReport(draft, report, new Date().toISOString()));
  }

  /** Names the task in the group and in its open errors. */
  link(groupId: string, task: number): Promise<void> {
    return this.edit(({ book }) => {
      const group = book.error_groups.find(({ group_id }) => group_id === groupId);
      if (!group) {
        throw new IdumbError("refused", `There is no group "${excerpt(groupId, 60)}". /errors --status lists them.`);
      }
      for (const record of [group, ...openErrorsOf(book, group)]) record.related_task = task;
    });
  }

  /** Stores all of a model's refinements, or none and returns their faults. */
  refine(refinements: unknown): Promise<string[]> {
    return this.edit((draft) => applyRefinements(draft, refinements));
  }

  private async load(): Promise<Tracked> {
    return parseFile(await readerOf(this.workspace.root)(ERRORS_PATH));
  }

  private edit<R>(change: (draft: Tracked) => R): Promise<R> {
    return this.workspace.storage.transact(async (read) => {
      const text = await read(ERRORS_PATH, MAX_BYTES);
      const draft = parseFile(text);
      const before = JSON.stringify(draft.book);
      const result = change(draft);
      const writes: Record<string, string> = {};
      if (JSON.stringify(draft.book) !== before) writes[ERRORS_PATH] = formatFile(draft, text);
      return { writes, result };
    });
  }
}
