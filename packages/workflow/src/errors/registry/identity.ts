import { posix } from "node:path";
import { bucketsOf } from "../../buckets.js";
import { type Diagnostic, isTestRunner } from "../report.js";
import { isOpen } from "./book.js";
import { pairTwins } from "./twins.js";
import type { BuildError } from "./types.js";

const MAX_SHIFTS = 8;

/** Without what changes when lines move: positions, and the numbers of Lean's metavariables. */
function normalise(message: string): string {
  return message
    .normalize()
    .replace(/\?([a-z_]{1,8})\.\d+/g, "?$1")
    .replace(/:\d+:\d+|(?<=\.[a-z]{1,5})(?::\d+|\(\d+,\d+\))/g, ":_")
    .replace(/\b(line|column) \d+/gi, "$1 _")
    .replace(/\s+/g, " ")
    .trim();
}

export function headlineOf(message: string): string {
  return normalise(message.trimStart().split(/[\r\n]/, 1)[0] ?? "");
}

/** As a report names it. Other tools store `.\a\b` and `././a/b`. */
export function portablePath(file: string): string {
  return file.replaceAll("\\", "/").replace(/^(\.\/)+/, "");
}

function fileOf({ file }: { file: string }): string {
  return portablePath(file).normalize();
}

function codeOf(item: BuildError | Diagnostic): string {
  return ("id" in item ? item.error_code : item.code) ?? "";
}

type Key = (item: BuildError | Diagnostic) => string;
/** A test is the same test whatever it fails with. */
export const byText: Key = (item) =>
  `${fileOf(item)}\0${isTestRunner(item.checker) ? `${item.checker} ${item.test}` : normalise(item.message)}`;
/** Go and Rust name the file in which a test failed, which may be another one next time. */
const byTestName: Key = ({ checker, test, file }) =>
  `${checker}\0${test}\0${checker === "go test" ? posix.dirname(file) : ""}`;
const byCodeAndText: Key = (item) => `${codeOf(item)}\0${byText(item)}`;
const byHeadline: Key = (item) => `${fileOf(item)}\0${codeOf(item)}\0${item.test}\0${headlineOf(item.message)}`;

/** The known error that each diagnostic is, if any. Open errors are matched before resolved ones. */
export function identify(errors: BuildError[], diagnostics: Diagnostic[]): Map<Diagnostic, BuildError> {
  const matches = new Map<Diagnostic, BuildError>();
  const taken = new Set<BuildError>();
  const match = (candidates: BuildError[], key: Key, knownKey: (error: BuildError) => string = key): void => {
    const known = bucketsOf(
      candidates.filter((error) => !taken.has(error)),
      knownKey,
    );
    if (known.size === 0) return;
    for (const [name, twins] of bucketsOf(
      diagnostics.filter((item) => !matches.has(item)),
      key,
    )) {
      for (const [error, diagnostic] of pairTwins(known.get(name) ?? [], twins)) {
        matches.set(diagnostic, error);
        taken.add(error);
      }
    }
  };
  const byPlace: Key = (item) => `${byHeadline(item)}\0${item.line}`;
  const open = errors.filter(isOpen);
  const resolved = errors.filter((error) => !isOpen(error));
  match(open, byCodeAndText);
  match(
    open.filter(({ checker }) => checker === "go test" || checker === "cargo test"),
    byTestName,
  );
  // Another tool may have stored no code.
  match(
    open.filter((error) => !error.error_code),
    byText,
  );
  // "The same place" moves with the other errors of its file.
  const shifts = new Map<string, number[]>();
  for (const [file, pairs] of bucketsOf(matches, ([diagnostic]) => fileOf(diagnostic))) {
    shifts.set(file, [...new Set(pairs.map(([now, before]) => now.line - before.line))]);
  }
  match(open, byPlace);
  for (let index = 0; index < MAX_SHIFTS; index++) {
    const shiftOf = (error: BuildError): number => shifts.get(fileOf(error))?.[index] ?? 0;
    match(open.filter(shiftOf), byPlace, (error) => byPlace({ ...error, line: error.line + shiftOf(error) }));
  }
  match(resolved, byCodeAndText);
  match(
    resolved.filter((error) => !error.error_code),
    byText,
  );
  match(resolved, byPlace);
  return matches;
}
