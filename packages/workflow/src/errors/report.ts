/** One message of a compiler. */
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
}

/** What one build, or one saved log, has shown. */
export interface BuildReport {
  command: string;
  /** `none`: the project has no build command. */
  ending: "passed" | "failed" | "timeout" | "aborted" | "missing" | "none";
  diagnostics: Diagnostic[];
  /** There were more diagnostics than are kept. */
  isTruncated: boolean;
  /** The end of the output, without colour codes. */
  tail: string;
  /** Whether the build got far enough that it would have reported an error of this kind in this file. */
  hasReached(error: Pick<Diagnostic, "file" | "code">): boolean;
}
