// Node's test runner, whose reporter is `spec` or TAP according to its version and to whether it has a terminal.

import { addFrame, addMessage, type Failure, placeOf, reportFailure, scriptFrameOf } from "./failure.js";
import { finish, type ReaderKind, type Sink } from "./reader.js";

const SCRIPT = /\.[cm]?[jt]sx?$/;

function addDetail(failure: Failure, line: string): void {
  const frame = /^ +at (.+)/.exec(line)?.[1];

  if (frame) addFrame(failure, scriptFrameOf(frame));
  else if (failure.frames.length === 0) addMessage(failure, line.replace(/(?<=^ *\w+) \[Error\]:/, ":"));
}

/** A file that fails to load is only said to have failed. The reason is in what its process printed before. */
class Crash {
  private error: Failure | undefined;

  see(line: string): void {
    if (/^\w*Error\b.{0,60}?: /.test(line)) this.error = { message: [line], frames: [] };
    else if (this.error && line.startsWith("    at ")) addDetail(this.error, line);
  }

  take(): Failure | undefined {
    const { error } = this;
    this.error = undefined;
    return error;
  }
}

function report(sink: Sink, failure: Failure, crash: Failure | undefined): void {
  const { file, test = "" } = failure;
  const isWholeFile = SCRIPT.test(test) && (!file || sink.path(test).endsWith(sink.path(file)) || file.endsWith(test));

  reportFailure(sink, isWholeFile ? { ...failure, ...crash, file: file ?? test, test: undefined } : failure);
}

export const nodeSpec: ReaderKind = {
  checker: "node --test",
  open(sink) {
    const crash = new Crash();
    const crashes = new Map<string, Failure | undefined>();
    const suites = new Set<string>();
    let failedCount = 0;
    let passed: string[] = [];
    let isInRecap = false;
    let place: ReturnType<typeof placeOf>;
    let failure: Failure | undefined;

    const end = (): void => {
      if (failure) report(sink, failure, crashes.get(failure.test ?? ""));
      failure = undefined;
    };

    // Only the recap at the end says where each test is.
    const takeRecap = (line: string): boolean => {
      if (line === "" || (failure && line.startsWith("  "))) {
        if (failure) addDetail(failure, line);
        return true;
      }
      end();

      const [, mark, test, todo] = /^([✖⚠]) (.+?)(?: \([\d.]+ms\))?( # .*)?$/.exec(line) ?? [];
      if (line.startsWith("test at ")) place = placeOf(line.slice("test at ".length));
      else if (mark && !todo) failure = { file: place?.file, line: place?.line, test, message: [], frames: [] };
      else if (!mark && !line.startsWith("  ")) isInRecap = false;
      return isInRecap;
    };

    const take = (line: string): boolean => {
      if (isInRecap && takeRecap(line)) return true;
      if (line === "✖ failing tests:") {
        isInRecap = true;
        return true;
      }
      crash.see(line);

      // Other runners draw these marks too, so they count only once Node's totals follow.
      const [, mark, name = ""] = /^ *([✔✖]) (.+) \([\d.]+ms\)$/.exec(line) ?? /^ *(▶) (.+)/.exec(line) ?? [];
      if (mark === "▶") suites.add(name);
      if (mark === "✔") passed.push(name);
      if (mark === "✖" && !suites.delete(name)) failedCount++;
      if (mark === "✖" && SCRIPT.test(name)) crashes.set(name, crash.take());
      if (!/^ℹ fail \d+$/.test(line)) return false;

      const run = sink.run();
      for (const test of passed) run.passedTests.add(test);
      finish(run, Math.max(failedCount, line === "ℹ fail 0" ? 0 : 1));
      failedCount = 0;
      passed = [];
      return true;
    };

    return { take, end };
  },
};

export const nodeTap: ReaderKind = {
  checker: "node --test",
  open(sink) {
    const crash = new Crash();
    let isTap = false;
    /** The failed test whose YAML block is being read. */
    let block: { failure: Failure; indent: number; key: string; fields: Map<string, string> } | undefined;

    const end = (): void => {
      if (!block) return;
      const { failure, fields } = block;
      block = undefined;

      // A parent that fails only through its subtests has nothing of its own to fix.
      if (fields.get("failureType") === "subtestsFailed") {
        if (fields.get("type") !== "suite") sink.run().read++;
        return;
      }

      const place = placeOf(fields.get("location") ?? "");
      const [headline = "", ...rest] = failure.message;
      const message = [[fields.get("name"), headline].filter(Boolean).join(": "), ...rest];
      report(sink, { ...failure, file: place?.file, line: place?.line, message }, crash.take());
    };

    const takeField = (open: NonNullable<typeof block>, text: string): void => {
      const [, key, written = ""] = /^(\w+):(?: (.*))?$/.exec(text) ?? [];
      if (key) open.key = key;
      if (written === "|-") return;

      const value = key ? written.replace(/^(['"`])(.*)\1$/, "$2").replaceAll("\\\\", "\\") : text.trim();
      if (open.key === "error") addMessage(open.failure, value);
      else if (open.key === "stack") addFrame(open.failure, scriptFrameOf(value));
      else if (key) open.fields.set(key, value);
    };

    const take = (line: string): boolean => {
      if (block) {
        const text = line.slice(block.indent);
        if (text !== "..." && line.slice(0, block.indent).trim() === "") {
          takeField(block, text);
          return true;
        }
        end();
      }

      if (/^TAP version \d|^ *# Subtest: /.test(line)) {
        isTap = sink.run().isOpen = true;
        return true;
      }
      if (!isTap) return false;

      const [, indent = "", not, title] = /^( *)(not )?ok \d+ - (.+)/.exec(line) ?? [];
      if (title && !/ # (?:SKIP|TODO)/.test(title)) {
        const test = title.replace(/\\([#\\])/g, "$1");
        const failure = { test, message: [], frames: [] };

        if (not) block = { failure, indent: indent.length + 2, key: "", fields: new Map() };
        else sink.run().passedTests.add(test);
        return true;
      }

      if (!line.startsWith("# ")) return false;
      crash.see(line.slice(2));

      const failed = /^# fail (\d+)$/.exec(line)?.[1];
      if (failed) finish(sink.run(), Number(failed));
      isTap = !failed;
      return true;
    };

    return { take, end };
  },
};
