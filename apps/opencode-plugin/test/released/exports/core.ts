// What @idumb/core has released. Each line must go on compiling: see ../README.md.
import * as now from "@idumb/core";
import type * as z from "zod";
import type { Fits, Holds, IsCompatible } from "./compatible.js";

export const fingerprintOf: (root: string, path: string) => Promise<string> = now.fingerprintOf;
export const ChangeTracker: new (
  root: string,
) => {
  begin: (call: { id: string; owner: string; paths: string[]; isExact: boolean }) => Promise<void>;
  end: (id: string) => Promise<FileChange[]>;
} = now.ChangeTracker;
export const detectCheck: (root: string) => Check | undefined = now.detectCheck;
export const runCheck: (
  root: string,
  options: {
    command?: string | Check | undefined;
    timeoutMs: number;
    signal?: AbortSignal | undefined;
  },
) => Promise<CheckResult> = now.runCheck;
export const errnoOf: (error: unknown) => string | undefined = now.errnoOf;
export const IdumbError: new (
  kind: ErrorKind,
  message: string,
  options?: ErrorOptions,
) => Error & {
  readonly name: string;
  readonly kind: ErrorKind;
} = now.IdumbError;
export const messageOf: (error: unknown) => string = now.messageOf;
export const splitFrontMatter: (text: string) => {
  data: Record<string, unknown>;
  body: string;
  problem?: string;
} = now.splitFrontMatter;
export const isJsonObject: (value: unknown) => value is JsonObject = now.isJsonObject;
export const escapeMarkers: (text: string) => string = now.escapeMarkers;
export const frame: (name: string, body: string) => string = now.frame;
export const marker: (name: string) => string = now.marker;
export const stripMarkers: (text: string) => string = now.stripMarkers;
export const runProgram: (program: string, args: readonly string[], options: RunOptions) => Promise<RunResult> =
  now.runProgram;
export const runShell: (command: string, options: RunOptions) => Promise<RunResult> = now.runShell;
export const isRunning: (pid: number, started?: string) => boolean = now.isRunning;
export const CODES: readonly now.Code[] = now.CODES;
export const Refusal: new (
  code: now.Code,
  reason: string,
  next: string,
) => now.IdumbError & {
  readonly name: string;
  readonly code: now.Code;
  readonly reason: string;
  readonly next: string;
} = now.Refusal;
export const findRoot: (start: string) => string = now.findRoot;
export const ANCHOR_TYPES: readonly [
  "rule",
  "decision",
  "context",
  "checkpoint",
  "focus",
  "output_style",
  "session_flow",
] = now.ANCHOR_TYPES;
export const anchorId: (content: string) => string = now.anchorId;
export const anchorSchema: z.ZodType<Anchor> = now.anchorSchema;
export const PRIORITIES: readonly ["critical", "high", "normal", "low"] = now.PRIORITIES;
export const delegationSchema: z.ZodObject<
  {
    createdAt: z.ZodString;
    modifiedAt: z.ZodString;
    validatedAt: z.ZodOptional<z.ZodString>;
    id: z.ZodString;
    session: z.ZodString;
    callId: z.ZodString;
    caller: z.ZodString;
    target: z.ZodString;
    description: z.ZodString;
    depth: z.ZodNumber;
    chain: z.ZodArray<z.ZodString>;
    deadline: z.ZodString;
    childSession: z.ZodOptional<z.ZodString>;
    status: z.ZodEnum<{
      failure: "failure";
      interrupted: "interrupted";
      partial: "partial";
      running: "running";
      success: "success";
    }>;
    code: z.ZodOptional<z.ZodString>;
    summary: z.ZodOptional<z.ZodString>;
    files: z.ZodOptional<z.ZodArray<z.ZodString>>;
    job: z.ZodOptional<
      z.ZodObject<
        {
          step: z.ZodString;
          task: z.ZodNumber;
          before: z.ZodOptional<
            z.ZodObject<
              {
                status: z.ZodString;
                reason: z.ZodOptional<z.ZodString>;
                phases: z.ZodRecord<z.ZodString, z.ZodString>;
              },
              z.core.$loose
            >
          >;
        },
        z.core.$loose
      >
    >;
    owner: z.ZodOptional<z.ZodString>;
    partId: z.ZodOptional<z.ZodString>;
    lateResult: z.ZodOptional<z.ZodString>;
  },
  z.core.$loose
> = now.delegationSchema;
export const exportSchema: z.ZodObject<
  {
    createdAt: z.ZodString;
    modifiedAt: z.ZodString;
    validatedAt: z.ZodOptional<z.ZodString>;
    version: z.ZodLiteral<1>;
    session: z.ZodString;
    anchors: z.ZodArray<
      z.ZodType<
        {
          [x: string]: unknown;
          createdAt: string;
          modifiedAt: string;
          validatedAt?: string | undefined;
          id: string;
          type: "checkpoint" | "context" | "decision" | "focus" | "output_style" | "rule" | "session_flow";
          priority: "critical" | "high" | "low" | "normal";
          content: string;
          author: "agent" | "user";
          reason?: string | undefined;
          topic?: string | undefined;
          denyCommands?: string[] | undefined;
          denyPaths?: string[] | undefined;
        },
        unknown,
        z.core.$ZodTypeInternals<
          {
            [x: string]: unknown;
            createdAt: string;
            modifiedAt: string;
            validatedAt?: string | undefined;
            id: string;
            type: "checkpoint" | "context" | "decision" | "focus" | "output_style" | "rule" | "session_flow";
            priority: "critical" | "high" | "low" | "normal";
            content: string;
            author: "agent" | "user";
            reason?: string | undefined;
            topic?: string | undefined;
            denyCommands?: string[] | undefined;
            denyPaths?: string[] | undefined;
          },
          unknown
        >
      >
    >;
    delegations: z.ZodArray<
      z.ZodObject<
        {
          createdAt: z.ZodString;
          modifiedAt: z.ZodString;
          validatedAt: z.ZodOptional<z.ZodString>;
          id: z.ZodString;
          session: z.ZodString;
          callId: z.ZodString;
          caller: z.ZodString;
          target: z.ZodString;
          description: z.ZodString;
          depth: z.ZodNumber;
          chain: z.ZodArray<z.ZodString>;
          deadline: z.ZodString;
          childSession: z.ZodOptional<z.ZodString>;
          status: z.ZodEnum<{
            failure: "failure";
            interrupted: "interrupted";
            partial: "partial";
            running: "running";
            success: "success";
          }>;
          code: z.ZodOptional<z.ZodString>;
          summary: z.ZodOptional<z.ZodString>;
          files: z.ZodOptional<z.ZodArray<z.ZodString>>;
          job: z.ZodOptional<
            z.ZodObject<
              {
                step: z.ZodString;
                task: z.ZodNumber;
                before: z.ZodOptional<
                  z.ZodObject<
                    {
                      status: z.ZodString;
                      reason: z.ZodOptional<z.ZodString>;
                      phases: z.ZodRecord<z.ZodString, z.ZodString>;
                    },
                    z.core.$loose
                  >
                >;
              },
              z.core.$loose
            >
          >;
          owner: z.ZodOptional<z.ZodString>;
          partId: z.ZodOptional<z.ZodString>;
          lateResult: z.ZodOptional<z.ZodString>;
        },
        z.core.$loose
      >
    >;
    signals: z.ZodArray<
      z.ZodObject<
        {
          createdAt: z.ZodString;
          modifiedAt: z.ZodString;
          validatedAt: z.ZodOptional<z.ZodString>;
          type: z.ZodEnum<{
            confusion: "confusion";
            contradiction: "contradiction";
            drift: "drift";
            loop: "loop";
            overload: "overload";
          }>;
          severity: z.ZodNumber;
          turn: z.ZodNumber;
          evidence: z.ZodString;
          isNoted: z.ZodOptional<z.ZodBoolean>;
        },
        z.core.$loose
      >
    >;
    refusals: z.ZodArray<
      z.ZodObject<
        {
          at: z.ZodString;
          type: z.ZodString;
          message: z.ZodString;
          code: z.ZodOptional<z.ZodString>;
          agent: z.ZodOptional<z.ZodString>;
        },
        z.core.$loose
      >
    >;
    tasks: z.ZodArray<
      z.ZodObject<
        {
          createdAt: z.ZodString;
          modifiedAt: z.ZodString;
          validatedAt: z.ZodOptional<z.ZodString>;
          number: z.ZodUnion<readonly [z.ZodNumber, z.ZodString]>;
          level: z.ZodEnum<{
            epic: "epic";
            subtask: "subtask";
            task: "task";
          }>;
          title: z.ZodString;
          status: z.ZodString;
          parent: z.ZodOptional<z.ZodNumber>;
          dependencies: z.ZodDefault<z.ZodArray<z.ZodNumber>>;
          file: z.ZodOptional<z.ZodString>;
          line: z.ZodOptional<z.ZodNumber>;
          agent: z.ZodOptional<z.ZodString>;
        },
        z.core.$loose
      >
    >;
  },
  z.core.$loose
> = now.exportSchema;
export const journalEntrySchema: z.ZodObject<
  {
    at: z.ZodString;
    type: z.ZodString;
    message: z.ZodString;
    code: z.ZodOptional<z.ZodString>;
    agent: z.ZodOptional<z.ZodString>;
  },
  z.core.$loose
> = now.journalEntrySchema;
export const describeIssue: (error: z.ZodError) => string = now.describeIssue;
export const stalenessOf: (record: Stamped, now: Date, staleAfterHours: number) => Staleness = now.stalenessOf;
export const stampsAt: (now: Date) => Stamped = now.stampsAt;
export const touchedAt: (record: Stamped) => number = now.touchedAt;
export const signalSchema: z.ZodObject<
  {
    createdAt: z.ZodString;
    modifiedAt: z.ZodString;
    validatedAt: z.ZodOptional<z.ZodString>;
    type: z.ZodEnum<{
      confusion: "confusion";
      contradiction: "contradiction";
      drift: "drift";
      loop: "loop";
      overload: "overload";
    }>;
    severity: z.ZodNumber;
    turn: z.ZodNumber;
    evidence: z.ZodString;
    isNoted: z.ZodOptional<z.ZodBoolean>;
  },
  z.core.$loose
> = now.signalSchema;
export const stateSchema: z.ZodObject<
  {
    createdAt: z.ZodString;
    modifiedAt: z.ZodString;
    validatedAt: z.ZodOptional<z.ZodString>;
    activeStyle: z.ZodDefault<z.ZodString>;
    styleHistory: z.ZodDefault<
      z.ZodArray<
        z.ZodObject<
          {
            style: z.ZodString;
            activatedAt: z.ZodString;
            by: z.ZodString;
          },
          z.core.$loose
        >
      >
    >;
    phase: z.ZodOptional<z.ZodString>;
    lastValidation: z.ZodOptional<
      z.ZodObject<
        {
          at: z.ZodString;
          findings: z.ZodArray<z.ZodString>;
        },
        z.core.$loose
      >
    >;
    anchors: z.ZodDefault<
      z.ZodArray<
        z.ZodType<
          {
            [x: string]: unknown;
            createdAt: string;
            modifiedAt: string;
            validatedAt?: string | undefined;
            id: string;
            type: "checkpoint" | "context" | "decision" | "focus" | "output_style" | "rule" | "session_flow";
            priority: "critical" | "high" | "low" | "normal";
            content: string;
            author: "agent" | "user";
            reason?: string | undefined;
            topic?: string | undefined;
            denyCommands?: string[] | undefined;
            denyPaths?: string[] | undefined;
          },
          unknown,
          z.core.$ZodTypeInternals<
            {
              [x: string]: unknown;
              createdAt: string;
              modifiedAt: string;
              validatedAt?: string | undefined;
              id: string;
              type: "checkpoint" | "context" | "decision" | "focus" | "output_style" | "rule" | "session_flow";
              priority: "critical" | "high" | "low" | "normal";
              content: string;
              author: "agent" | "user";
              reason?: string | undefined;
              topic?: string | undefined;
              denyCommands?: string[] | undefined;
              denyPaths?: string[] | undefined;
            },
            unknown
          >
        >
      >
    >;
  },
  z.core.$loose
> = now.stateSchema;
export const todoSchema: z.ZodObject<
  {
    createdAt: z.ZodString;
    modifiedAt: z.ZodString;
    validatedAt: z.ZodOptional<z.ZodString>;
    number: z.ZodUnion<readonly [z.ZodNumber, z.ZodString]>;
    level: z.ZodEnum<{
      epic: "epic";
      subtask: "subtask";
      task: "task";
    }>;
    title: z.ZodString;
    status: z.ZodString;
    parent: z.ZodOptional<z.ZodNumber>;
    dependencies: z.ZodDefault<z.ZodArray<z.ZodNumber>>;
    file: z.ZodOptional<z.ZodString>;
    line: z.ZodOptional<z.ZodNumber>;
    agent: z.ZodOptional<z.ZodString>;
  },
  z.core.$loose
> = now.todoSchema;
export const maskSecrets: (text: string) => string = now.maskSecrets;
export const SessionCache: new <T>(
  create: (id: string) => T,
  now?: () => number,
) => {
  readonly size: number;
  get: (id: string) => T;
  peek: (id: string) => T | undefined;
  delete: (id: string) => void;
} = now.SessionCache;
export const parseSettings: (text: string) => ParsedSettings = now.parseSettings;
export const settingsJsonSchema: () => object = now.settingsJsonSchema;
export const settingsSchema: z.ZodObject<
  {
    governance: z.ZodPrefault<
      z.ZodObject<
        {
          level: z.ZodDefault<
            z.ZodEnum<{
              observe: "observe";
              standard: "standard";
              strict: "strict";
            }>
          >;
        },
        z.core.$strip
      >
    >;
    roles: z.ZodDefault<
      z.ZodRecord<
        z.ZodString,
        z.ZodEnum<{
          builder: "builder";
          coordinator: "coordinator";
          planner: "planner";
          reader: "reader";
          reviewer: "reviewer";
          verifier: "verifier";
        }>
      >
    >;
    gate: z.ZodPrefault<
      z.ZodObject<
        {
          allowCommands: z.ZodDefault<z.ZodArray<z.ZodString>>;
          writingTools: z.ZodDefault<z.ZodArray<z.ZodString>>;
        },
        z.core.$strip
      >
    >;
    anchors: z.ZodPrefault<
      z.ZodObject<
        {
          budgetChars: z.ZodDefault<z.ZodInt>;
        },
        z.core.$strip
      >
    >;
    staleness: z.ZodPrefault<
      z.ZodObject<
        {
          hours: z.ZodDefault<z.ZodNumber>;
        },
        z.core.$strip
      >
    >;
    delegation: z.ZodPrefault<
      z.ZodObject<
        {
          maxDepth: z.ZodDefault<z.ZodInt>;
          timeoutSeconds: z.ZodDefault<z.ZodNumber>;
          idleSeconds: z.ZodDefault<z.ZodNumber>;
          repairAttempts: z.ZodDefault<z.ZodInt>;
        },
        z.core.$strip
      >
    >;
    style: z.ZodPrefault<
      z.ZodObject<
        {
          enforcement: z.ZodDefault<
            z.ZodEnum<{
              reminder: "reminder";
              silent: "silent";
              strict: "strict";
            }>
          >;
          reminderFrequency: z.ZodDefault<z.ZodInt>;
          trackHistory: z.ZodDefault<z.ZodBoolean>;
          subagents: z.ZodDefault<z.ZodBoolean>;
        },
        z.core.$strip
      >
    >;
    workflow: z.ZodPrefault<
      z.ZodObject<
        {
          checkCommand: z.ZodOptional<z.ZodString>;
          checkTimeoutSeconds: z.ZodDefault<z.ZodNumber>;
          autoCommit: z.ZodDefault<z.ZodBoolean>;
        },
        z.core.$strip
      >
    >;
    errors: z.ZodPrefault<
      z.ZodObject<
        {
          command: z.ZodOptional<z.ZodString>;
          timeoutSeconds: z.ZodDefault<z.ZodNumber>;
        },
        z.core.$strip
      >
    >;
    thresholds: z.ZodPrefault<
      z.ZodObject<
        {
          confusion: z.ZodDefault<z.ZodNumber>;
          contradiction: z.ZodDefault<z.ZodNumber>;
          drift: z.ZodDefault<z.ZodNumber>;
          overload: z.ZodDefault<z.ZodNumber>;
          loop: z.ZodDefault<z.ZodNumber>;
        },
        z.core.$strip
      >
    >;
    languages: z.ZodDefault<
      z.ZodRecord<
        z.ZodString,
        z.ZodObject<
          {
            research: z.ZodOptional<z.ZodString>;
            plan: z.ZodOptional<z.ZodString>;
            implement: z.ZodOptional<z.ZodString>;
          },
          z.core.$strip
        >
      >
    >;
  },
  z.core.$strip
> = now.settingsSchema;
export const decodeText: (bytes: Uint8Array) => string = now.decodeText;
export const digest: (content: string | Uint8Array, length?: number) => string = now.digest;
export const excerpt: (text: string, max: number) => string = now.excerpt;
export const plural: (count: number, noun: string) => string = now.plural;
export const Workspace: new (
  root: string,
  arg2?: WorkspaceOptions,
) => {
  readonly root: string;
  readonly storage: now.Storage;
  readonly log: now.FileLog;
  readonly anchors: Store<AnchorsFile>;
  readonly state: Store<State>;
  readonly onProblem: (message: string) => void;
  readonly settings: now.Settings;
  readonly settingsProblems: string[];
  session: (id?: string) => SessionFiles;
  sessionIds: () => Promise<string[]>;
  note: (
    session: string | undefined,
    entry: {
      type: string;
      message: string;
      [key: string]: unknown;
    },
  ) => Promise<void>;
} = now.Workspace;
export const FileLog: new (
  storage: now.Storage,
  options?: {
    maxBytes?: number;
  },
) => {
  write: (level: "info" | "warn" | "error", message: string) => void;
  flush: () => Promise<void>;
} = now.FileLog;
export const Journal: new <T>(
  storage: now.Storage,
  relativePath: string,
  schema: z.ZodType<T>,
  options?: {
    maxBytes?: number;
  },
) => {
  append: (entry: T) => Promise<void>;
  read: () => Promise<T[]>;
} = now.Journal;
export const stampOf: (path: string) => string | undefined = now.stampOf;
export const Storage: new (
  root: string,
  options?: {
    onRecovery?: (message: string) => void;
  },
) => {
  readonly root: string;
  prepare: () => Promise<void>;
  store: <T>(relativePath: string, format: Format<T>) => Store<T>;
  withLock: <R>(name: string, work: () => Promise<R>) => Promise<R>;
  write: (path: string, text: string) => Promise<void>;
  transact: <R>(plan: Plan<R>) => Promise<R>;
  recover: () => Promise<void>;
} = now.Storage;

export type Types = [
  Holds<IsCompatible<FileChange, now.FileChange>>,
  Holds<IsCompatible<CheckResult, now.CheckResult>>,
  Holds<IsCompatible<ErrorKind, now.ErrorKind>>,
  Holds<IsCompatible<JsonObject, now.JsonObject>>,
  Holds<IsCompatible<RunOptions, now.RunOptions>>,
  Holds<IsCompatible<RunResult, now.RunResult>>,
  // More codes may be added.
  Fits<Code, now.Code>,
  Holds<IsCompatible<Anchor, now.Anchor>>,
  Holds<IsCompatible<AnchorType, now.AnchorType>>,
  Holds<IsCompatible<Priority, now.Priority>>,
  Holds<IsCompatible<Delegation, now.Delegation>>,
  Holds<IsCompatible<SessionExport, now.SessionExport>>,
  Holds<IsCompatible<JournalEntry, now.JournalEntry>>,
  Holds<IsCompatible<Staleness, now.Staleness>>,
  Holds<IsCompatible<Stamped, now.Stamped>>,
  Holds<IsCompatible<Checkpoint, now.Checkpoint>>,
  Holds<IsCompatible<Cut, now.Cut>>,
  Holds<IsCompatible<FrozenBlock, now.FrozenBlock>>,
  Holds<IsCompatible<SessionRecord, now.SessionRecord>>,
  Holds<IsCompatible<Signal, now.Signal>>,
  Holds<IsCompatible<State, now.State>>,
  Holds<IsCompatible<Todo, now.Todo>>,
  Holds<IsCompatible<Role, now.Role>>,
  // Only iDumb makes this, so it may gain keys.
  Fits<now.Settings, Settings>,
  Holds<IsCompatible<Format<string>, now.Format<string>>>,
  Holds<IsCompatible<Store<string>, now.Store<string>>>,
];

interface FileChange extends Difference {
  isCertain: boolean;
}
interface CheckResult {
  verdict: "passed" | "failed" | "timeout" | "aborted" | "missing" | "none";
  command: string;
  output: string;
}
type ErrorKind = "usage" | "refused" | "storage";
type JsonObject = Record<string, unknown>;
interface RunOptions {
  cwd: string;
  timeoutMs?: number;
  signal?: AbortSignal;
  env?: Record<string, string | undefined>;
  input?: string;
  maxChars?: number;
  onOutput?: (chunk: string, stream: "stdout" | "stderr") => void;
}
interface RunResult {
  code: number | null;
  stdout: string;
  stderr: string;
  output: string;
  ending: "exited" | "timeout" | "aborted" | "missing";
}
type Code =
  | "ROLE_DENIED"
  | "ANCHOR_DENIED"
  | "PROTECTED_FILE"
  | "NO_ACTIVE_TASK"
  | "DESTRUCTIVE_COMMAND"
  | "LOOP_DETECTED"
  | "CYCLE_DETECTED"
  | "MAX_DEPTH_EXCEEDED"
  | "TIMEOUT"
  | "INTERRUPTED"
  | "EMPTY_RESULT"
  | "VALIDATION_FAILED"
  | "FILE_NOT_FOUND"
  | "MISSING_CONTEXT"
  | "TOOL_UNAVAILABLE"
  | "UNKNOWN_ERROR"
  | "TASK_NOT_FOUND"
  | "BROKEN_LINK"
  | "INVALID_TRANSITION"
  | "CHECK_FAILED"
  | "BUILD_ERROR"
  | "STATUS_SYNC_FAILED"
  | "GIT_COMMIT_FAILED";
type Anchor = z.infer<typeof storedAnchor>;
type AnchorType = (typeof ANCHOR_TYPES)[number];
type Priority = (typeof PRIORITIES)[number];
type Delegation = z.infer<typeof delegationSchema>;
type SessionExport = z.infer<typeof exportSchema>;
type JournalEntry = z.infer<typeof journalEntrySchema>;
interface Staleness {
  stalenessHours: number;
  isStale: boolean;
}
interface Stamped {
  createdAt: string;
  modifiedAt: string;
  validatedAt?: string | undefined;
}
type Checkpoint = z.infer<typeof checkpointSchema>;
type Cut = z.infer<typeof cutSchema>;
type FrozenBlock = z.infer<typeof frozenBlockSchema>;
type SessionRecord = z.infer<typeof sessionSchema>;
type Signal = z.infer<typeof signalSchema>;
type State = z.infer<typeof stateSchema>;
type Todo = z.infer<typeof todoSchema>;
type Role = (typeof ROLES)[number];
type Settings = z.infer<typeof settingsSchema>;
interface Format<T> {
  version: number;
  schema: z.ZodType<T>;
  empty: () => T;
  migrate?: (raw: Record<string, unknown>) => unknown;
}
interface Store<T> {
  read: () => Promise<T>;
  update: (change: (current: T) => T | Promise<T>) => Promise<T>;
}
interface Difference {
  path: string;
  before: string;
  after: string;
  wasDirty: boolean;
}
interface Check {
  program: string;
  args: string[];
}
declare const storedAnchor: z.ZodObject<
  {
    createdAt: z.ZodString;
    modifiedAt: z.ZodString;
    validatedAt: z.ZodOptional<z.ZodString>;
    id: z.ZodCoercedString<unknown>;
    type: z.ZodDefault<
      z.ZodType<
        "checkpoint" | "context" | "decision" | "focus" | "output_style" | "rule" | "session_flow",
        unknown,
        z.core.$ZodTypeInternals<
          "checkpoint" | "context" | "decision" | "focus" | "output_style" | "rule" | "session_flow",
          unknown
        >
      >
    >;
    priority: z.ZodDefault<
      z.ZodType<
        "critical" | "high" | "low" | "normal",
        unknown,
        z.core.$ZodTypeInternals<"critical" | "high" | "low" | "normal", unknown>
      >
    >;
    content: z.ZodString;
    author: z.ZodDefault<z.ZodType<"agent" | "user", unknown, z.core.$ZodTypeInternals<"agent" | "user", unknown>>>;
    reason: z.ZodOptional<z.ZodString>;
    topic: z.ZodOptional<z.ZodString>;
    denyCommands: z.ZodOptional<z.ZodPreprocess<z.ZodArray<z.ZodString>, unknown>>;
    denyPaths: z.ZodOptional<z.ZodPreprocess<z.ZodArray<z.ZodString>, unknown>>;
  },
  z.core.$loose
>;
declare const checkpointSchema: z.ZodObject<
  {
    createdAt: z.ZodString;
    modifiedAt: z.ZodString;
    validatedAt: z.ZodOptional<z.ZodString>;
    number: z.ZodNumber;
    label: z.ZodString;
    message: z.ZodString;
  },
  z.core.$loose
>;
declare const cutSchema: z.ZodObject<
  {
    id: z.ZodString;
    start: z.ZodNumber;
    end: z.ZodNumber;
    stub: z.ZodString;
  },
  z.core.$loose
>;
declare const frozenBlockSchema: z.ZodObject<
  {
    key: z.ZodString;
    text: z.ZodString;
    wordsBudget: z.ZodNumber;
    sharedNotes: z.ZodArray<z.ZodString>;
  },
  z.core.$loose
>;
declare const sessionSchema: z.ZodObject<
  {
    createdAt: z.ZodString;
    modifiedAt: z.ZodString;
    validatedAt: z.ZodOptional<z.ZodString>;
    anchors: z.ZodDefault<
      z.ZodArray<
        z.ZodType<
          {
            [x: string]: unknown;
            createdAt: string;
            modifiedAt: string;
            validatedAt?: string | undefined;
            id: string;
            type: "checkpoint" | "context" | "decision" | "focus" | "output_style" | "rule" | "session_flow";
            priority: "critical" | "high" | "low" | "normal";
            content: string;
            author: "agent" | "user";
            reason?: string | undefined;
            topic?: string | undefined;
            denyCommands?: string[] | undefined;
            denyPaths?: string[] | undefined;
          },
          unknown,
          z.core.$ZodTypeInternals<
            {
              [x: string]: unknown;
              createdAt: string;
              modifiedAt: string;
              validatedAt?: string | undefined;
              id: string;
              type: "checkpoint" | "context" | "decision" | "focus" | "output_style" | "rule" | "session_flow";
              priority: "critical" | "high" | "low" | "normal";
              content: string;
              author: "agent" | "user";
              reason?: string | undefined;
              topic?: string | undefined;
              denyCommands?: string[] | undefined;
              denyPaths?: string[] | undefined;
            },
            unknown
          >
        >
      >
    >;
    frozen: z.ZodOptional<
      z.ZodObject<
        {
          key: z.ZodString;
          text: z.ZodString;
          wordsBudget: z.ZodNumber;
          sharedNotes: z.ZodArray<z.ZodString>;
        },
        z.core.$loose
      >
    >;
    turn: z.ZodOptional<z.ZodNumber>;
    signals: z.ZodOptional<
      z.ZodArray<
        z.ZodObject<
          {
            createdAt: z.ZodString;
            modifiedAt: z.ZodString;
            validatedAt: z.ZodOptional<z.ZodString>;
            type: z.ZodEnum<{
              confusion: "confusion";
              contradiction: "contradiction";
              drift: "drift";
              loop: "loop";
              overload: "overload";
            }>;
            severity: z.ZodNumber;
            turn: z.ZodNumber;
            evidence: z.ZodString;
            isNoted: z.ZodOptional<z.ZodBoolean>;
          },
          z.core.$loose
        >
      >
    >;
    cuts: z.ZodOptional<
      z.ZodArray<
        z.ZodObject<
          {
            id: z.ZodString;
            start: z.ZodNumber;
            end: z.ZodNumber;
            stub: z.ZodString;
          },
          z.core.$loose
        >
      >
    >;
    checkpoints: z.ZodOptional<
      z.ZodArray<
        z.ZodObject<
          {
            createdAt: z.ZodString;
            modifiedAt: z.ZodString;
            validatedAt: z.ZodOptional<z.ZodString>;
            number: z.ZodNumber;
            label: z.ZodString;
            message: z.ZodString;
          },
          z.core.$loose
        >
      >
    >;
    activeTask: z.ZodOptional<z.ZodNumber>;
    styleChoice: z.ZodOptional<
      z.ZodObject<
        {
          style: z.ZodString;
          activatedAt: z.ZodString;
          by: z.ZodString;
        },
        z.core.$loose
      >
    >;
    styleDeviations: z.ZodOptional<z.ZodNumber>;
    styleReminder: z.ZodOptional<
      z.ZodObject<
        {
          style: z.ZodString;
          text: z.ZodString;
        },
        z.core.$loose
      >
    >;
  },
  z.core.$loose
>;
interface ParsedSettings {
  settings: now.Settings;
  problems: string[];
}
declare const ROLES: readonly ["builder", "coordinator", "planner", "verifier", "reader", "reviewer"];
interface WorkspaceOptions {
  onProblem?: (message: string) => void;
}
type AnchorsFile = z.infer<typeof anchorsFileSchema>;
interface SessionFiles {
  record: Store<SessionRecord>;
  delegations: Store<DelegationsFile>;
  journal: now.Journal<JournalEntry>;
}
type Plan<R> = (read: (path: string, maxBytes?: number) => Promise<string | undefined>) => Promise<{
  writes: Record<string, string>;
  result: R;
}>;
declare const anchorsFileSchema: z.ZodObject<
  {
    anchors: z.ZodArray<
      z.ZodType<
        {
          [x: string]: unknown;
          createdAt: string;
          modifiedAt: string;
          validatedAt?: string | undefined;
          id: string;
          type: "checkpoint" | "context" | "decision" | "focus" | "output_style" | "rule" | "session_flow";
          priority: "critical" | "high" | "low" | "normal";
          content: string;
          author: "agent" | "user";
          reason?: string | undefined;
          topic?: string | undefined;
          denyCommands?: string[] | undefined;
          denyPaths?: string[] | undefined;
        },
        unknown,
        z.core.$ZodTypeInternals<
          {
            [x: string]: unknown;
            createdAt: string;
            modifiedAt: string;
            validatedAt?: string | undefined;
            id: string;
            type: "checkpoint" | "context" | "decision" | "focus" | "output_style" | "rule" | "session_flow";
            priority: "critical" | "high" | "low" | "normal";
            content: string;
            author: "agent" | "user";
            reason?: string | undefined;
            topic?: string | undefined;
            denyCommands?: string[] | undefined;
            denyPaths?: string[] | undefined;
          },
          unknown
        >
      >
    >;
  },
  z.core.$loose
>;
type DelegationsFile = z.infer<typeof delegationsFileSchema>;
declare const delegationsFileSchema: z.ZodObject<
  {
    delegations: z.ZodArray<
      z.ZodObject<
        {
          createdAt: z.ZodString;
          modifiedAt: z.ZodString;
          validatedAt: z.ZodOptional<z.ZodString>;
          id: z.ZodString;
          session: z.ZodString;
          callId: z.ZodString;
          caller: z.ZodString;
          target: z.ZodString;
          description: z.ZodString;
          depth: z.ZodNumber;
          chain: z.ZodArray<z.ZodString>;
          deadline: z.ZodString;
          childSession: z.ZodOptional<z.ZodString>;
          status: z.ZodEnum<{
            failure: "failure";
            interrupted: "interrupted";
            partial: "partial";
            running: "running";
            success: "success";
          }>;
          code: z.ZodOptional<z.ZodString>;
          summary: z.ZodOptional<z.ZodString>;
          files: z.ZodOptional<z.ZodArray<z.ZodString>>;
          job: z.ZodOptional<
            z.ZodObject<
              {
                step: z.ZodString;
                task: z.ZodNumber;
                before: z.ZodOptional<
                  z.ZodObject<
                    {
                      status: z.ZodString;
                      reason: z.ZodOptional<z.ZodString>;
                      phases: z.ZodRecord<z.ZodString, z.ZodString>;
                    },
                    z.core.$loose
                  >
                >;
              },
              z.core.$loose
            >
          >;
          owner: z.ZodOptional<z.ZodString>;
          partId: z.ZodOptional<z.ZodString>;
          lateResult: z.ZodOptional<z.ZodString>;
        },
        z.core.$loose
      >
    >;
  },
  z.core.$loose
>;
