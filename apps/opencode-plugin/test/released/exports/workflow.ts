// What @idumb/workflow has released. Each line must go on compiling: see ../README.md.

import type { FileChange, Settings, Stamped, Workspace } from "@idumb/core";
import * as now from "@idumb/workflow";
import type * as z from "zod";
import type { Holds, IsCompatible } from "./compatible.js";

export const TaskBoard: new (
  workspace: Workspace,
) => {
  todoPath: () => string;
  list: () => Promise<readonly Task[]>;
  get: (number: number) => Promise<Task>;
  withDates: (tasks: readonly Task[]) => Promise<(Task & Stamped)[]>;
  ready: () => Promise<Task[]>;
  blockersOf: (task: Task) => Promise<string[]>;
  openChildrenOf: (task: Task) => Promise<(Task | Subtask)[]>;
  add: (task: NewTask) => Promise<Task | Subtask>;
  change: (number: number | string, change: TaskChange) => Promise<ChangeResult>;
  putBack: (number: number, earlier: Task | undefined) => Promise<void>;
  assertChange: (number: number | string, change: TaskChange) => Promise<void>;
  folderOf: (task: Task) => string;
  planOf: (task: Task) => Promise<
    | {
        path: string;
        phases: Phase[];
      }
    | undefined
  >;
  drift: () => Promise<Drift[]>;
  fix: () => Promise<string[]>;
} = now.TaskBoard;
export const commitPaths: (root: string, request: Request) => Promise<Commit | undefined> = now.commitPaths;
export const TaskLedger: new (
  workspace: Workspace,
  task: number,
) => {
  record: (changes: FileChange[], session: string) => Promise<void>;
  survey: () => Promise<Survey>;
  absorb: (paths: readonly string[]) => Promise<void>;
  forget: (paths: readonly string[]) => Promise<void>;
  notes: () => Promise<LedgerNotes>;
  annotate: (notes: Partial<LedgerNotes>) => Promise<void>;
} = now.TaskLedger;
export const detectBuild: (root: string) =>
  | {
      program: string;
      args: string[];
    }
  | undefined = now.detectBuild;
export const readBuildLog: (root: string, path: string) => Promise<BuildReport> = now.readBuildLog;
export const runBuild: (root: string, arg2: BuildOptions) => Promise<BuildReport> = now.runBuild;
export const checkRefinements: (book: ErrorBook, refinements: unknown) => string[] = now.checkRefinements;
export const ERRORS_PATH: ".opencode/specs/errors.json" = now.ERRORS_PATH;
export const ErrorRegistry: new (
  workspace: Workspace,
) => {
  read: () => Promise<ErrorBook>;
  preview: (report: BuildReport) => Promise<Merge>;
  update: (report: BuildReport) => Promise<Merge>;
  link: (groupId: string, task: number) => Promise<void>;
  refine: (refinements: unknown) => Promise<string[]>;
} = now.ErrorRegistry;
export const openErrorsOf: (book: ErrorBook, group: ErrorGroup) => BuildError[] = now.openErrorsOf;
export const agentFor: (step: Step, language: string | undefined, table: Settings["languages"]) => string | undefined =
  now.agentFor;
export const languageKey: (written: string) => string = now.languageKey;
export const stepOfAgent: (agent: string) => Step | undefined = now.stepOfAgent;
export const committedSorries: (root: string) => Promise<Sorry[]> = now.committedSorries;
export const findSorries: (root: string) => Promise<Sorry[]> = now.findSorries;
export const isLeanProject: (root: string) => boolean = now.isLeanProject;
export const newSorries: (before: readonly Sorry[], after: readonly Sorry[]) => Sorry[] = now.newSorries;
export const markerOf: (status: string) => string = now.markerOf;
export const parsePlan: (text: string) => Phase[] = now.parsePlan;
export const parseTodo: (text: string, folder: string) => Task[] = now.parseTodo;
export const STATUSES: readonly [
  "not_started",
  "in_progress",
  "researched",
  "planned",
  "blocked",
  "completed",
  "abandoned",
] = now.STATUSES;
export const statusOf: (written: string) => string = now.statusOf;

export type Types = [
  Holds<IsCompatible<TaskChange, now.TaskChange>>,
  Holds<IsCompatible<BuildError, now.BuildError>>,
  Holds<IsCompatible<ErrorBook, now.ErrorBook>>,
  Holds<IsCompatible<ErrorGroup, now.ErrorGroup>>,
  Holds<IsCompatible<BuildReport, now.BuildReport>>,
  Holds<IsCompatible<Diagnostic, now.Diagnostic>>,
  Holds<IsCompatible<Step, now.Step>>,
  Holds<IsCompatible<Artifact, now.Artifact>>,
  Holds<IsCompatible<NewTask, now.NewTask>>,
  Holds<IsCompatible<Phase, now.Phase>>,
  Holds<IsCompatible<Subtask, now.Subtask>>,
  Holds<IsCompatible<Task, now.Task>>,
];

type TaskChange = TaskEdit & {
  by: "user" | "agent";
  reason?: string | undefined;
  phases?: Record<string, string> | undefined;
  keepsIndexAbsent?: boolean | undefined;
};
interface BuildError {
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
  category?: string | undefined;
  related_task?: number | string | undefined;
  notes?: string | string[] | undefined;
}
interface ErrorBook {
  last_updated?: string;
  error_count: number;
  errors: BuildError[];
  error_groups: ErrorGroup[];
}
interface ErrorGroup {
  group_id: string;
  root_cause: string;
  error_ids: string[];
  fix_priority: string;
  estimated_effort: string;
  fix_approach?: string | undefined;
  related_task?: number | string | undefined;
}
interface BuildReport {
  command: string;
  ending: "passed" | "failed" | "timeout" | "aborted" | "missing" | "none";
  diagnostics: Diagnostic[];
  isTruncated: boolean;
  tail: string;
  hasReached: (error: Pick<Diagnostic, "file" | "code">) => boolean;
}
interface Diagnostic {
  file: string;
  line: number;
  column: number;
  message: string;
  severity: "error" | "warning";
  code?: string | undefined;
  unknownName?: string | undefined;
  missingImport?: string | undefined;
  module?: string | undefined;
}
type Step = "research" | "plan" | "implement";
interface Artifact {
  kind: "report" | "plan" | "summary";
  path: string;
}
interface NewTask extends Pointer {
  title: string;
  isEpic?: boolean | undefined;
  parent?: number | undefined;
  dependencies?: number[] | undefined;
  priority?: string | undefined;
  language?: string | undefined;
  description?: string | undefined;
  fields?: Record<string, string> | undefined;
}
interface Phase {
  number: string;
  title: string;
  status: string;
}
interface Subtask extends Pointer {
  number: string;
  level: "subtask";
  title: string;
  status: "not_started" | "completed";
  parent: number;
}
interface Task extends Pointer {
  number: number;
  level: "epic" | "task";
  title: string;
  status: string;
  priority?: string | undefined;
  language?: string | undefined;
  parent?: number | undefined;
  dependencies: number[];
  subtasks: Subtask[];
  artifacts: Artifact[];
  fields: Record<string, string>;
  text: string;
  sourceLine: number;
}
interface ChangeResult {
  task: Task | Subtask;
  previous: string;
  statusFiles: string[];
}
interface Drift {
  code: string;
  message: string;
  fix: string;
  isFixable: boolean;
}
interface TaskEdit {
  status?: string | undefined;
  fields?: Record<string, string | undefined> | undefined;
  dependencies?: number[] | undefined;
  artifacts?: Artifact[] | undefined;
}
interface Request {
  paths: string[];
  mixed: string[];
  message: string;
  signal?: AbortSignal | undefined;
}
interface Commit {
  hash: string;
  files: string[];
}
type Survey = Record<"own" | "mixed" | "uncertain", string[]>;
type LedgerNotes = z.infer<typeof notesSchema>;
interface BuildOptions {
  command?: string | undefined;
  timeoutMs: number;
  signal?: AbortSignal | undefined;
  onStart?: () => void;
  onLine?: (line: string) => void;
}
interface Merge {
  book: ErrorBook;
  added: BuildError[];
  resolved: BuildError[];
  reopened: BuildError[];
}
interface Sorry {
  file: string;
  line: number;
  declaration: string;
}
interface Pointer {
  file?: string | undefined;
  line?: number | undefined;
  agent?: string | undefined;
}
declare const notesSchema: z.ZodObject<
  {
    failedBefore: z.ZodOptional<z.ZodBoolean>;
    completedAt: z.ZodOptional<z.ZodString>;
    knownErrors: z.ZodOptional<z.ZodArray<z.ZodString>>;
    sorries: z.ZodOptional<z.ZodArray<z.ZodType<Sorry, unknown, z.core.$ZodTypeInternals<Sorry, unknown>>>>;
  },
  z.core.$loose
>;
