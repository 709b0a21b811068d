import { labelOf, listOf } from "./identity.js";
import { Recent } from "./recent.js";
import type { CallResult, Finding, SeenCall } from "./types.js";

const FAILURES = 4;
const REDOS = 2;
const SEARCH = /\b(?:[ef]?grep|rg|ag|ack|pgrep|which|command -v)\s/;
const NOTHING = /^(?:0|\(no output\)|no (?:files|matches) found\.?)?$/i;

function isEmptySearch({ tool, args }: SeenCall, output: string): boolean {
  const isSearch =
    tool === "grep" || tool === "glob" || (typeof args.command === "string" && SEARCH.test(args.command));
  return isSearch && NOTHING.test(output.trim());
}

/** Notices a run of different failing calls, and edits that go round. */
export class Confusion {
  private readonly failures = new Map<string, string>();
  private readonly redos = new Recent<number>();

  progress(): void {
    this.failures.clear();
    this.redos.clear();
  }

  /** Only first tries count: running the same checks again after an edit is not guessing. */
  record(call: SeenCall, result: CallResult, key: string, subject: string, isFirstTry: boolean): Finding | undefined {
    if (!result.isFailure) this.failures.clear();
    if (!result.isFailure || !isFirstTry || this.failures.size >= FAILURES) return undefined;
    if (isEmptySearch(call, result.output) || this.failures.set(key, subject).size < FAILURES) return undefined;
    const evidence = `${FAILURES} different calls failed in a row: ${listOf([...this.failures.values()].map(labelOf))}`;
    return { type: "confusion", severity: 50, evidence };
  }

  /** Takes the paths of a change that was made before. */
  redo(paths: readonly string[]): Finding | undefined {
    if (paths.length === 0) return undefined;
    const files = listOf(paths);
    const count = (this.redos.get(files) ?? 0) + 1;
    this.redos.set(files, count);
    if (count !== REDOS) return undefined;
    return { type: "confusion", severity: 60, evidence: `Edits undo one another in ${files}` };
  }
}
