import { existsSync, readdirSync } from "node:fs";
import { posix, resolve } from "node:path";
import { readText } from "../build/disk.js";
import { addFrame, addMessage, type Failure, placeOf, reportFailure } from "./failure.js";
import { finish, type ReaderKind, type Sink } from "./reader.js";

const PACKAGE = /^(ok|FAIL|\?)\s+(\S+)\s+([\d.]+s|\(cached\)|\[(?:build failed|setup failed|no test files)\])(.*)/;
const OUTCOME = /^ *--- (PASS|FAIL|SKIP): (\S+) \(/;
const LOGGED = /^ {4,}([^\s:]+\.go):(\d+):(?: (.*))?$/;

/** A package's folder: its import path without the module's name, or else the longest end of it that exists. */
function folderOf(sink: Sink, importPath: string): string {
  const onDisk = (path: string): string => resolve(sink.root, sink.path(path));
  const module = /^module\s+"?([^\s"]+)/m.exec(readText(onDisk("go.mod")) ?? "")?.[1];
  if (module && `${importPath}/`.startsWith(`${module}/`)) return `.${importPath.slice(module.length)}`;

  const ends = importPath.split("/").map((_, start, parts) => parts.slice(start).join("/"));
  return ends.find((end) => existsSync(onDisk(end))) ?? importPath;
}

/** Go does not say where a test is that fails without a word. */
function declarationOf(sink: Sink, folder: string, test: string): { file: string; line: number } {
  const path = resolve(sink.root, sink.path(folder));
  const names = existsSync(`${path}/`) ? readdirSync(path).filter((name) => name.endsWith("_test.go")) : [];
  const start = `func ${test.split("/")[0]}(`;

  for (const name of names) {
    const lines = readText(resolve(path, name))?.split("\n") ?? [];
    const line = lines.findIndex((text) => text.startsWith(start)) + 1;
    if (line > 0) return { file: posix.join(folder, name), line };
  }
  return { file: posix.join(folder, "*_test.go"), line: 0 };
}

export const goTest: ReaderKind = {
  checker: "go test",
  open(sink) {
    /** What each test printed. Files are named without their folder, so it waits for the package's line. */
    const outputs = new Map<string, Failure>();
    const failed = new Set<string>();
    let current: Failure | undefined;
    let isVerbose = false;
    let hasPanicked = false;

    const select = (test: string): void => {
      current = outputs.get(test) ?? { test, message: [], frames: [], isAssertion: true };
      outputs.set(test, current);
      sink.run().isOpen = true;
    };

    const reportPackage = (folder: string): void => {
      const parents = new Set([...failed].map((test) => posix.dirname(test)));

      for (const [test, output] of outputs) {
        if (!failed.has(test) || (parents.has(test) && output.message.length === 0)) continue;

        const name = output.file ?? output.frames.findLast(({ file }) => file.endsWith("_test.go"))?.file;
        const place = name ? { file: posix.join(folder, posix.basename(name)) } : declarationOf(sink, folder, test);
        reportFailure(sink, { ...output, ...place });
      }

      outputs.clear();
      failed.clear();
      current = undefined;
      isVerbose = hasPanicked = false;
    };

    const takePackage = (verdict: string, importPath: string, rest: string): void => {
      const run = sink.run();
      const folder = folderOf(sink, importPath);
      const hasNotRun = /failed\]|no tests to run/.test(rest);
      const hasCrashed = hasPanicked || hasNotRun || (verdict === "FAIL" && failed.size === 0);

      // Go counts nothing, so a failed package's list may be cut. With -v, names tell a whole run from one with -run.
      const isWhole = verdict !== "FAIL" && !isVerbose;
      run.files.set(sink.path(folder), hasCrashed ? "crashed" : isWhole ? "all" : "some");
      reportPackage(folder);
      run.hasFailed ||= verdict === "FAIL";
      finish(run);
    };

    const takeOutput = (output: Failure, line: string): boolean => {
      if (line.startsWith("panic: ") && !hasPanicked) {
        hasPanicked = true;
        failed.add(output.test ?? "");
        const message = [line.replace(/ \[recovered.*\]$/, "")];
        Object.assign(output, { file: undefined, line: undefined, message, isAssertion: false });
        return true;
      }

      if (hasPanicked) {
        addFrame(output, placeOf(/^\s+(\S.*\.go:\d+)(?: \+0x\w+)?$/.exec(line)?.[1] ?? ""));
        return true;
      }

      // A test's last word is nearer to its failure than the notes before it.
      const [, file, row, text] = LOGGED.exec(line) ?? [];
      if (file) Object.assign(output, { file, line: Number(row), message: [] });
      if (line.startsWith("    ")) addMessage(output, file ? (text ?? "") : line);
      return line.startsWith("    ");
    };

    const take = (line: string): boolean => {
      const [, verdict, importPath, time, rest] = PACKAGE.exec(line) ?? [];
      if (verdict && importPath) {
        takePackage(verdict, importPath, `${time}${rest}`);
        return true;
      }

      const started = /^=== (?:RUN|CONT|NAME) +(\S+)/.exec(line)?.[1];
      const [, outcome, ended] = OUTCOME.exec(line) ?? [];
      const test = started ?? ended;
      if (!test) return current !== undefined && takeOutput(current, line);

      select(test);
      isVerbose ||= started !== undefined;
      if (outcome === "FAIL") failed.add(test);
      if (outcome === "PASS") sink.run().passedTests.add(test);
      return true;
    };

    return { take, end: () => reportPackage(".") };
  },
};
