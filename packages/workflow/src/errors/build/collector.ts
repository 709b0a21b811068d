import { posix, resolve } from "node:path";
import type { BuildReport, Diagnostic } from "../report.js";
import { parseCargo } from "./cargo.js";
import { parseCommon } from "./common.js";
import { parseGo } from "./go.js";
import { leanModule, parseLean } from "./lean.js";
import { reachOf } from "./reach.js";
import type { Draft, Progress } from "./tool.js";
import { parseTsc } from "./tsc.js";

const MAX_DIAGNOSTICS = 5000;
const MAX_NAMES = 100_000;
const MAX_LINE_CHARS = 4000;
const TAIL_CHARS = 4000;
// biome-ignore lint/suspicious/noControlCharactersInRegex: colour codes and links start with ESC
const ESCAPES = /\x1b(?:\[[0-9;?]*[A-Za-z]|\][^\x07\x1b]*(?:\x07|\x1b\\)|\(B)/g;

interface Stream {
  write(chunk: string): void;
  end(): void;
}

/** Turns output into a report, in bounded memory. */
export class Collector {
  private readonly root: string;
  private readonly kept = { error: new Map<string, Diagnostic>(), warning: new Map<string, Diagnostic>() };
  private readonly progress: Progress = {
    hasSuccessLine: false,
    hasFailureLine: false,
    hasStoppedEarly: false,
    hasLakeFinished: false,
    modules: new Map(),
    crates: new Map(),
  };
  private isTruncated = false;
  private tail = "";

  constructor(root: string) {
    this.root = root;
  }

  /** Each stream has its own unfinished line and message. */
  open(onLine?: (line: string) => void): Stream {
    const { progress } = this;
    let pending = "";
    let draft: Draft | undefined;
    const endLine = (): void => {
      const line = pending.replace(ESCAPES, "").trimEnd();
      pending = "";
      this.tail += `${line}\n`;
      if (this.tail.length > 2 * TAIL_CHARS) this.tail = this.tail.slice(-TAIL_CHARS);
      try {
        onLine?.(line);
      } catch {
        // A failing display must not lose diagnostics.
      }
      if (draft?.take?.(line)) return;
      if (draft) this.keep(draft.diagnostic);
      draft = undefined;
      if (!line) return;
      draft =
        parseLean(line, progress) ??
        parseTsc(line, progress) ??
        parseCommon(line, progress) ??
        parseCargo(line, progress) ??
        parseGo(line, progress);
      for (const names of [progress.modules, progress.crates]) {
        if (names.size <= MAX_NAMES) continue;
        names.clear();
        progress.hasStoppedEarly = true;
      }
    };
    let endedInReturn = false;
    return {
      write: (chunk) => {
        if (!chunk) return;
        const text = endedInReturn && chunk.startsWith("\n") ? chunk.slice(1) : chunk;
        endedInReturn = chunk.endsWith("\r");
        for (const [index, piece] of text.split(/\r\n?|\n/).entries()) {
          if (index > 0) endLine();
          pending += piece.slice(0, MAX_LINE_CHARS - pending.length);
        }
      },
      end: () => {
        if (pending) endLine();
        if (draft) this.keep(draft.diagnostic);
      },
    };
  }

  /** Without an ending, the output itself decides. */
  report(command: string, known?: BuildReport["ending"]): BuildReport {
    const { root, progress, isTruncated } = this;
    const errors = [...this.kept.error.values()];
    const all = [...errors, ...this.kept.warning.values()];
    for (const each of all) if (each.file.endsWith(".lean")) each.module = leanModule(each.file, progress.modules);
    const looksPassed = progress.hasSuccessLine && !progress.hasFailureLine && errors.length === 0;
    const ending = known ?? (looksPassed ? "passed" : "failed");
    const isPartial = ending === "failed" && errors.length > 0 && !isTruncated;
    return {
      command,
      ending,
      diagnostics: all.slice(0, MAX_DIAGNOSTICS),
      isTruncated,
      tail: this.tail.slice(-TAIL_CHARS).trimEnd(),
      hasReached: isPartial ? reachOf({ root, errors, progress }) : () => ending === "passed" && !isTruncated,
    };
  }

  private keep(diagnostic: Diagnostic): void {
    const kept = this.kept[diagnostic.severity];
    if (!diagnostic.file || (this.isTruncated && kept.size >= MAX_DIAGNOSTICS)) return;
    diagnostic.file = relativeTo(this.root, diagnostic.file);
    diagnostic.message = diagnostic.message.trim();
    const key = [diagnostic.file, diagnostic.line, diagnostic.column, diagnostic.message].join("\0");
    if (kept.has(key)) return;
    if (this.kept.error.size + this.kept.warning.size >= MAX_DIAGNOSTICS) this.isTruncated = true;
    // A copy, since a slice of a string keeps its whole chunk alive.
    if (kept.size < MAX_DIAGNOSTICS) kept.set(key, structuredClone(diagnostic));
  }
}

function relativeTo(root: string, file: string): string {
  const isWindows = /^[a-z]:/i.test(root);
  const prefix = posix.normalize(`${(isWindows ? root : resolve(root)).replaceAll("\\", "/")}/`);
  const path = posix.normalize(file.replaceAll("\\", "/"));
  const isInside = isWindows ? path.toLowerCase().startsWith(prefix.toLowerCase()) : path.startsWith(prefix);
  return isInside ? path.slice(prefix.length) : path;
}
