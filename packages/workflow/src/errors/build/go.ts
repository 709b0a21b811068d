import { posix } from "node:path";
import { continued, diagnosticOf, type Evidence, type Parser, type Reach } from "./tool.js";

const MESSAGE = /^(?:vet: )?(?<file>\S.{0,500}?\.go):(?<line>\d+)(?::(?<column>\d+))?: (?<message>.*)/;
const IMPORT =
  /^(?:no required module provides package|cannot find package|could not import|package(?= \S+ is not in)) "?([^\s";:]+)/;

export const parseGo: Parser = (line, progress) => {
  const groups = line.includes(".go:") ? MESSAGE.exec(line)?.groups : undefined;
  if (!groups) return undefined;
  if (groups.message === "too many errors") {
    progress.hasStoppedEarly = true;
    return undefined;
  }
  const diagnostic = diagnosticOf(groups);
  diagnostic.unknownName = /^undefined: (\S+)/.exec(diagnostic.message)?.[1];
  diagnostic.missingImport = IMPORT.exec(diagnostic.message)?.[1];
  if (diagnostic.missingImport) progress.hasStoppedEarly = true;
  if (diagnostic.message.startsWith("syntax error")) diagnostic.code = "syntax";
  return continued(diagnostic, (next) => next.startsWith("\t"));
};

/** Go names only failed packages, so no other is known to have been compiled. */
export function goReach({ errors }: Evidence): Reach {
  return ({ file, code }) => {
    const own = errors.filter(
      (error) => error.file.endsWith(".go") && posix.dirname(error.file) === posix.dirname(file),
    );
    if (file.endsWith("_test.go") && !own.some((error) => error.file.endsWith("_test.go"))) return false;
    return own.length > 0 && (code === "syntax" || own.every((error) => error.code !== "syntax"));
  };
}
