import { digest } from "@idumb/core";
import { Runs } from "../checks/runs.js";
import { Commands } from "../checks/silent.js";
import type { BuildReport, Diagnostic } from "../report.js";
import { Lane, type LaneContext } from "./lane.js";
import { leanModule } from "./lean.js";
import { PackageFolders } from "./packages.js";
import type { Progress } from "./tool.js";
import { verdictOf } from "./verdict.js";
import { splitTask } from "./workspace.js";

const MAX_TASKS = 1000;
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
    succeeded: new Set(),
    hasFailureLine: false,
    hasStoppedEarly: false,
    hasLakeFinished: false,
    modules: new Map(),
    crates: new Map(),
  };
  private readonly runs = new Runs();
  private readonly commands = new Commands();
  /** Where each task runs. Its two streams share this. */
  private readonly folders = new Map<string, string>();
  private readonly packages: PackageFolders;
  private isTruncated = false;
  private tail = "";

  constructor(root: string) {
    this.root = root;
    this.packages = new PackageFolders(root);
  }

  /** Each stream has its own unfinished line and message. */
  open(onLine?: (line: string) => void): Stream {
    const { root, progress, runs, folders, packages } = this;
    const folderOf = (task: string): string => folders.get(task) ?? ".";
    const context: LaneContext = { root, progress, runs, folderOf, keep: (diagnostic) => this.keep(diagnostic) };
    const lanes = new Map<string, Lane>();

    const read = (line: string): void => {
      const split = splitTask(root, line);
      const task = lanes.has(split.task) || lanes.size < MAX_TASKS ? split.task : "";
      const lane = lanes.get(task) ?? new Lane(context, task);
      lanes.set(task, lane);

      const folder = split.folder ?? packages.announcedIn(split.text);
      if (folder && folder !== folderOf(task)) {
        // An unfinished message belongs to the package that printed it.
        lane.end();
        folders.set(task, folder);
      }
      this.commands.see(split.text, folderOf(task));
      lane.take(split.text);
    };

    let pending = "";
    const endLine = (): void => {
      // A log that was copied from a web page has no-break spaces.
      const line = pending.replace(ESCAPES, "").replaceAll("\u00a0", " ").trimEnd();
      pending = "";
      this.tail += `${line}\n`;
      if (this.tail.length > 2 * TAIL_CHARS) this.tail = this.tail.slice(-TAIL_CHARS);
      try {
        onLine?.(line);
      } catch {
        // A failing display must not lose diagnostics.
      }
      read(line);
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
        for (const lane of lanes.values()) lane.end();
      },
    };
  }

  /** Notes a command that is run, since a tool that passes may print nothing. */
  start(command: string): void {
    this.commands.add(command, ".");
  }

  /** Without an ending, the output itself decides. */
  report(command: string, known?: BuildReport["ending"]): BuildReport {
    const { root, progress, runs, commands, isTruncated } = this;
    const errors = [...this.kept.error.values()];
    const all = [...errors, ...this.kept.warning.values()];
    for (const each of all) if (each.file.endsWith(".lean")) each.module = leanModule(each.file, progress.modules);

    const hasGoodNews = progress.succeeded.size > 0 || runs.checkers().length > 0;
    const looksPassed = hasGoodNews && runs.areClean() && !progress.hasFailureLine && errors.length === 0;
    const ending = known ?? (looksPassed ? "passed" : "failed");
    const hasPassed = ending === "passed";
    const isReadable = (hasPassed || (ending === "failed" && errors.length > 0)) && !isTruncated;
    const commandId = known && digest(command);

    return {
      command,
      commandId,
      ending,
      diagnostics: all.slice(0, MAX_DIAGNOSTICS),
      isTruncated,
      tail: this.tail.slice(-TAIL_CHARS).trimEnd(),
      hasReached: isReadable
        ? verdictOf({ root, errors, progress, runs, commands, hasPassed, commandId })
        : () => false,
    };
  }

  private keep(diagnostic: Diagnostic): void {
    const kept = this.kept[diagnostic.severity];
    if (!diagnostic.file || (this.isTruncated && kept.size >= MAX_DIAGNOSTICS)) return;
    diagnostic.message = diagnostic.message.trim();
    const key = [diagnostic.file, diagnostic.line, diagnostic.column, diagnostic.test, diagnostic.message].join("\0");
    if (kept.has(key)) return;
    if (this.kept.error.size + this.kept.warning.size >= MAX_DIAGNOSTICS) this.isTruncated = true;
    // A copy, since a slice of a string keeps its whole chunk alive.
    if (kept.size < MAX_DIAGNOSTICS) kept.set(key, structuredClone(diagnostic));
  }
}
