// What all test runners share: a failure is a message and a stack.

import type { Diagnostic } from "../report.js";
import type { Sink } from "./reader.js";

const MAX_MESSAGE_LINES = 20;
const MAX_MESSAGE_CHARS = 2000;
const MAX_FRAMES = 200;

const LIBRARY =
  /^node:|^internal\/|^<|(?:^|\/)(?:node_modules|site-packages|dist-packages)\/|\/lib\/python\d|\/pkg\/mod\/|^\/.*\/src\/(?:testing|runtime|reflect)\/|^\/rustc\/|\/\.cargo\/registry\//;
const MISSING_MODULE =
  /(?:Cannot find (?:module|package)|Failed to resolve import|No module named) ['"]([^'"]+)|Failed to load url (\S+)/;
const UNKNOWN_NAME = /^(?:ReferenceError(?: \[\w+\])?: |NameError: name ')([^\s']+)'? is not defined/;
const ASSERTION = /^(?:Assertion\w*|assert|assertion|Failed|(?:Error: )?expect|(?:Error: )?Snapshot)\b/;

export interface Frame {
  file: string;
  line: number;
  column: number;
}

export interface Failure {
  /** The test's file, as printed. Some runners leave it to the stack. */
  file?: string | undefined;
  /** Where the test is declared, for a failure whose stack does not pass through its file. */
  line?: number | undefined;
  /** Undefined when the whole file failed to load. */
  test?: string | undefined;
  message: string[];
  /** Innermost first. */
  frames: Frame[];
  isAssertion?: boolean;
}

export function addMessage({ message }: Failure, line: string): void {
  if (message.length < MAX_MESSAGE_LINES && line.trim()) message.push(line.trim());
}

export function addFrame({ frames }: Failure, frame: Frame | undefined): void {
  if (frame && frames.length < MAX_FRAMES && !isLibrary(frame.file)) frames.push(frame);
}

export function isLibrary(file: string): boolean {
  return LIBRARY.test(file.replaceAll("\\", "/"));
}

/** Reads `file:line` or `file:line:column`. */
export function placeOf(text: string): Frame | undefined {
  const [, file, line, column] = /^(.+?):(\d+)(?::(\d+))?$/.exec(text) ?? [];

  return file ? { file, line: Number(line), column: Number(column ?? 0) } : undefined;
}

/** Reads what follows `at` in a JavaScript stack: a place, or a function with its place in brackets. */
export function scriptFrameOf(text: string): Frame | undefined {
  const bare = text.replace(/ \{$/, "").replace(/^async /, "");

  return placeOf(bare.endsWith(")") ? bare.slice(bare.indexOf(" (") + 2, -1) : bare);
}

export function reportFailure(sink: Sink, failure: Failure): void {
  const frames = failure.frames.map((frame) => ({ ...frame, file: sink.path(frame.file) }));
  const [innermost] = frames;
  const file = failure.file ? sink.path(failure.file) : (frames.at(-1)?.file ?? sink.path("."));

  // The outermost frame in the file is the test's own line, where an inner one may be a shared helper's.
  const place = frames.findLast((frame) => frame.file === file);
  const message = failure.message.join("\n").slice(0, MAX_MESSAGE_CHARS) || "Failed with no message";
  const [headline = ""] = message.split("\n", 1);

  const diagnostic: Diagnostic = {
    file,
    line: place?.line ?? failure.line ?? 0,
    column: place?.column ?? 0,
    message,
    severity: "error",
    test: failure.test,
  };

  if (!failure.isAssertion && !ASSERTION.test(headline)) {
    const missing = MISSING_MODULE.exec(headline);
    diagnostic.missingImport = missing?.[1] ?? missing?.[2];
    diagnostic.unknownName = UNKNOWN_NAME.exec(headline)?.[1];
    diagnostic.thrownAt = innermost;
  }

  sink.report(diagnostic);
}
