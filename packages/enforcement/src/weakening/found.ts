import type { Span } from "./tokens.js";
import type { Routine, TestCase } from "./types.js";

export interface SourceFile {
  path: string;
  source: string;
}

/** What the reader of one language finds in a file. */
export interface Found {
  tests: TestCase[];
  helpers: Routine[];
  /** Where the tests are. */
  spans: Span[];
}
