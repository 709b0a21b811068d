import type { Diagnostic } from "../report.js";

/** A message whose following lines may still belong to it. */
export interface Draft {
  diagnostic: Diagnostic;
  /** Takes the next line, or returns false when the message has ended. */
  take?: (line: string) => boolean;
}

export type Compiler = "lake" | "tsc" | "cargo";

/** What the output has said about the build's progress. */
export interface Progress {
  /** The compilers that have said that they succeeded. */
  succeeded: Set<Compiler>;
  hasFailureLine: boolean;
  /** A tool gave up early, or failed for a reason outside the sources. */
  hasStoppedEarly: boolean;
  hasLakeFinished: boolean;
  modules: Map<string, "built" | "failed">;
  crates: Map<string, "started" | "failed" | "library failed">;
}

export type Parser = (line: string, progress: Progress) => Draft | undefined;
export type Reach = (error: Pick<Diagnostic, "file" | "code">) => boolean;
export interface Evidence {
  root: string;
  errors: Diagnostic[];
  progress: Progress;
}

const MAX_MESSAGE_CHARS = 4000;

/** Reads the named groups that the parsers' patterns share. */
export function diagnosticOf(groups: Record<string, string | undefined>): Diagnostic {
  return {
    file: groups.file ?? "",
    line: Number(groups.line ?? 0),
    column: Number(groups.column ?? 0),
    message: (groups.message ?? "").slice(0, MAX_MESSAGE_CHARS),
    severity: groups.severity === "warning" ? "warning" : "error",
    code: groups.code,
  };
}

export function continued(diagnostic: Diagnostic, belongs: (line: string) => boolean): Draft {
  const take = (line: string): boolean => {
    if (!belongs(line)) return false;
    const room = MAX_MESSAGE_CHARS - diagnostic.message.length;
    if (room > 0) diagnostic.message += `\n${line}`.slice(0, room);
    return true;
  };
  return { diagnostic, take };
}
