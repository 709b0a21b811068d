const TEST_RUNNERS = ["vitest", "jest", "node --test", "pytest", "go test", "cargo test"] as const;

export type Checker = (typeof TEST_RUNNERS)[number] | "eslint" | "biome" | "ruff" | "mypy";

export function isTestRunner(checker: string | undefined): boolean {
  return TEST_RUNNERS.some((runner) => runner === checker);
}

/** One message of a compiler or a linter, or one failing test. */
export interface Diagnostic {
  /** With `/`, and relative to the root when it lies inside. */
  file: string;
  /** As the tool printed them. Both are 0 when the tool names only the file. */
  line: number;
  column: number;
  /** May have several lines. */
  message: string;
  severity: "error" | "warning";
  /** The tool's own, such as `TS2304`. A Lean `sorry` has the code `sorry`. */
  code?: string | undefined;
  /** The name that could not be found. */
  unknownName?: string | undefined;
  /** The module that could not be imported. */
  missingImport?: string | undefined;
  /** The module that this file is, where imports name modules: `Demo.BadImport`. */
  module?: string | undefined;
  /** The test runner or linter that reported it. A compiler's message has none. */
  checker?: Checker | undefined;
  /** The failing test. A test file that does not load has none. */
  test?: string | undefined;
  /** Where in the project a test's exception came from. A failed assertion has none. */
  thrownAt?: { file: string; line: number } | undefined;
}

/** An error from an earlier report. */
export interface KnownError extends Pick<Diagnostic, "file" | "code" | "test"> {
  checker?: string | undefined;
  commandId?: string | undefined;
}

/** What one build, or one saved log, has shown. */
export interface BuildReport {
  command: string;
  /** Equal for each run of the same command. A saved log has none. */
  commandId?: string | undefined;
  /** `none`: the project has no build command. */
  ending: "passed" | "failed" | "timeout" | "aborted" | "missing" | "none";
  diagnostics: Diagnostic[];
  /** There were more diagnostics than are kept. */
  isTruncated: boolean;
  /** The end of the output, without colour codes. */
  tail: string;
  /** Whether the build got far enough that it would have reported an error of this kind in this file. */
  hasReached(error: KnownError): boolean;
}
