export const ERRORS_PATH = ".opencode/specs/errors.json";

export interface BuildError {
  id: string;
  file: string;
  line: number;
  column: number;
  message: string;
  severity: "error" | "warning";
  status: "active" | "resolved" | "blocked" | "deferred";
  first_seen: string;
  last_seen: string;
  error_code?: string | undefined;
  /** The test runner or linter that reported it. */
  checker?: string | undefined;
  /** The failing test's name. */
  test?: string | undefined;
  /** A digest of the command that last reported it. When that command passes, the error is gone. */
  command_id?: string | undefined;
  category?: string | undefined;
  /** Text only where another tool wrote something that is no task number. */
  related_task?: number | string | undefined;
  notes?: string | string[] | undefined;
}

export interface ErrorGroup {
  group_id: string;
  root_cause: string;
  /** Resolved errors too. */
  error_ids: string[];
  /** `high`, `medium` or `low`, unless another tool wrote it. */
  fix_priority: string;
  estimated_effort: string;
  fix_approach?: string | undefined;
  related_task?: number | string | undefined;
}

export interface ErrorBook {
  last_updated?: string;
  /** Open errors of severity `error`. */
  error_count: number;
  errors: BuildError[];
  error_groups: ErrorGroup[];
}

export interface Merge {
  book: ErrorBook;
  added: BuildError[];
  resolved: BuildError[];
  reopened: BuildError[];
}

export type Summary = Pick<ErrorGroup, "root_cause" | "fix_priority" | "estimated_effort">;

/** What is stored beside the book, so that ids and people's edits last. */
interface Tracking {
  next_error: number;
  next_group: number;
  /** By group id. `written` is the summary that code last wrote; a group without one was made by someone else. */
  groups: Record<string, { cause: string; written?: Partial<Record<keyof Summary, string | undefined>> | undefined }>;
  /** By error id: the mark that a resolved error gets back if it returns. */
  marks: Record<string, "blocked" | "deferred">;
}

export interface Tracked {
  book: ErrorBook;
  tracking: Tracking;
}
