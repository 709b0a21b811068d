import type { ChildProcessWithoutNullStreams } from "node:child_process";
// Windows starts a `.cmd` file, such as npm, only through cmd.exe. This finds it and quotes the arguments for that.
import spawn from "cross-spawn";
import { messageOf } from "../errors.js";
import { HAS_GROUPS, killGroup, killOnCrash, killOnExit } from "./group.js";
import { Tail } from "./tail.js";

export interface RunOptions {
  cwd: string;
  timeoutMs?: number;
  signal?: AbortSignal;
  /** Added to `process.env`; `undefined` removes a variable. */
  env?: Record<string, string | undefined>;
  input?: string;
  /** Ends the program even if this process is killed outright. That takes a second process, so quick ones go without. */
  mayRunLong?: boolean;
  /** How much of the end of each output is kept. */
  maxChars?: number;
  onOutput?: (chunk: string, stream: "stdout" | "stderr") => void;
}

export interface RunResult {
  code: number | null;
  stdout: string;
  stderr: string;
  /** Both streams, in order of arrival. */
  output: string;
  /** "missing" covers every failure to start; `stderr` then has the cause. */
  ending: "exited" | "timeout" | "aborted" | "missing";
}

const KILL_GRACE_MS = 1000;
const PIPE_GRACE_MS = 250;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** Runs a program without a shell. Never rejects. */
export function runProgram(program: string, args: readonly string[], options: RunOptions): Promise<RunResult> {
  return run(program, args, options, false);
}

/** Only for commands from the user's settings. Never rejects. */
export function runShell(command: string, options: RunOptions): Promise<RunResult> {
  return run(command, [], options, true);
}

async function run(program: string, args: readonly string[], options: RunOptions, shell: boolean): Promise<RunResult> {
  if (options.signal?.aborted) return unstarted("aborted", "");
  try {
    const variables = Object.entries({ ...process.env, ...options.env });
    const env = Object.fromEntries(variables.filter(([, value]) => value !== undefined));
    const child = spawn(program, args, { cwd: options.cwd, env, shell, detached: HAS_GROUPS, windowsHide: true });
    return await supervise(child as ChildProcessWithoutNullStreams, options);
  } catch (error) {
    return unstarted("missing", messageOf(error));
  }
}

function unstarted(ending: RunResult["ending"], cause: string): RunResult {
  return { code: null, stdout: "", stderr: cause, output: cause, ending };
}

function capture(child: ChildProcessWithoutNullStreams, { maxChars = 1_000_000, onOutput }: RunOptions) {
  const tails = { stdout: new Tail(maxChars), stderr: new Tail(maxChars), output: new Tail(maxChars) };
  for (const stream of ["stdout", "stderr"] as const) {
    child[stream].setEncoding("utf8").on("error", () => {});
    child[stream].on("data", (chunk: string) => {
      tails[stream].add(chunk);
      tails.output.add(chunk);
      try {
        onOutput?.(chunk, stream);
      } catch {
        // A throw from a stream listener would crash the host.
      }
    });
  }
  return () => ({ stdout: tails.stdout.read(), stderr: tails.stderr.read(), output: tails.output.read() });
}

function supervise(child: ChildProcessWithoutNullStreams, options: RunOptions): Promise<RunResult> {
  return new Promise((resolve, reject) => {
    child.on("error", reject);
    if (child.pid === undefined) return;
    const read = capture(child, options);
    const releases = options.mayRunLong ? [killOnExit(child), killOnCrash(child)] : [killOnExit(child)];
    const timers: NodeJS.Timeout[] = [];
    let ending: RunResult["ending"] | undefined;
    let isFinished = false;

    const finish = (): void => {
      if (isFinished) return;
      isFinished = true;
      if (ending === "timeout" || ending === "aborted") killGroup(child, "SIGKILL");
      for (const timer of timers) clearTimeout(timer);
      options.signal?.removeEventListener("abort", abort);
      for (const release of releases) release();
      for (const pipe of [child.stdin, child.stdout, child.stderr]) pipe.destroy();
      resolve({ code: child.exitCode, ...read(), ending: ending ?? "exited" });
    };
    const stop = (reason: "timeout" | "aborted"): void => {
      if (ending) return;
      ending = reason;
      killGroup(child, "SIGTERM");
      timers.push(setTimeout(finish, KILL_GRACE_MS));
    };
    const abort = (): void => stop("aborted");

    child.on("close", finish);
    child.on("exit", () => {
      if (ending || isFinished) return;
      ending = "exited";
      // A grandchild may hold the pipes. The extra turn lets a busy event loop read what is waiting.
      timers.push(setTimeout(() => setImmediate(finish), PIPE_GRACE_MS));
    });
    options.signal?.addEventListener("abort", abort);
    if (options.timeoutMs !== undefined) {
      timers.push(setTimeout(() => stop("timeout"), Math.min(options.timeoutMs, LONGEST_TIMER_MS)));
    }
    // A program need not read its input.
    child.stdin.on("error", () => {}).end(options.input);
  });
}
