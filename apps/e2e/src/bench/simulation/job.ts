/** What the benchmark and its child process say to each other. */

export interface Job {
  kind: "hooks" | "heap";
  /** The bundle's server entry. */
  entry: string;
  root: string;
  sessions: number;
  /** Messages in each session before its first call. */
  history: number;
  /** Calls in each session. */
  calls: number;
}

export interface CallTime {
  tool: string;
  /** Milliseconds, by hook. */
  hooks: Record<string, number>;
}

export interface HeapPoint {
  sessions: number;
  bytes: number;
}

/** Pinned in every simulated project, to prove that iDumb is at work. */
export const RULE = { content: "Never push to the remote", priority: "critical", denyCommands: ["git push*"] };
export const FORBIDDEN_COMMAND = "git push origin main";
