/** In snake case. People write others too, which are kept as written. */
export const STATUSES = [
  "not_started",
  "in_progress",
  "researched",
  "planned",
  "blocked",
  "completed",
  "abandoned",
] as const;

/** Where a piece of work lies, and who is to do it. */
export interface Pointer {
  file?: string | undefined;
  line?: number | undefined;
  agent?: string | undefined;
}

export interface Subtask extends Pointer {
  /** Such as `42.1`. */
  number: string;
  level: "subtask";
  title: string;
  status: "not_started" | "completed";
  parent: number;
}

export interface Artifact {
  kind: "report" | "plan" | "summary";
  /** Relative to the project's root. */
  path: string;
}

export interface Task extends Pointer {
  number: number;
  level: "epic" | "task";
  title: string;
  /** Plain text, of one line or several. */
  description?: string | undefined;
  status: string;
  priority?: string | undefined;
  language?: string | undefined;
  parent?: number | undefined;
  dependencies: number[];
  subtasks: Subtask[];
  /** Oldest first. */
  artifacts: Artifact[];
  /** The first value of every `**Key**:` line, by its key in lower case. */
  fields: Record<string, string>;
  /** The task's Markdown, heading included. */
  text: string;
  /** The heading's line in TODO.md, from 1. */
  sourceLine: number;
}

export interface NewTask extends Pointer {
  title: string;
  isEpic?: boolean | undefined;
  parent?: number | undefined;
  dependencies?: number[] | undefined;
  priority?: string | undefined;
  language?: string | undefined;
  description?: string | undefined;
  fields?: Record<string, string> | undefined;
}

export interface TaskEdit {
  status?: string | undefined;
  /** By key as it is to be written. `undefined` removes the line. */
  fields?: Record<string, string | undefined> | undefined;
  /** Replaces the task's dependencies. */
  dependencies?: number[] | undefined;
  /** Linked, unless they already are. */
  artifacts?: Artifact[] | undefined;
}

export interface Phase {
  /** Such as `2` or `2.5`. */
  number: string;
  title: string;
  status: string;
}
