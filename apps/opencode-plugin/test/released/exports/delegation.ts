// What @idumb/delegation has released. Each line must go on compiling: see ../README.md.

import type { Code, Delegation, Refusal, Settings, Workspace } from "@idumb/core";
import * as now from "@idumb/delegation";
import type { Holds, IsCompatible } from "./compatible.js";

export const judgeChain: (chain: readonly string[], target: string, maxDepth: number) => Refusal | undefined =
  now.judgeChain;
export const advance: (arg1: Clock, tickMs: number, activity: Activity) => Clock = now.advance;
export const expiryOf: (arg1: Clock, limits: Settings["delegation"]) => Expiry | undefined = now.expiryOf;
export const failedOutcome: (delegation: Delegation, failure: Failure, ownText: string) => Outcome = now.failedOutcome;
export const proseOutcome: (text: string) => Outcome = now.proseOutcome;
export const returnOutcome: (value: SubagentReturn, prose: string) => Outcome = now.returnOutcome;
export const receiptOf: (arg1: Work, status: Outcome["status"], untouched: readonly string[]) => string = now.receiptOf;
export const newDelegation: (arg1: Request, timeoutSeconds: number, now: Date) => Delegation = now.newDelegation;
export const Registry: new (
  workspace: Workspace,
  session: string,
) => {
  list: () => Promise<Delegation[]>;
  save: (delegation: Delegation) => Promise<void>;
} = now.Registry;
export const checkReturn: (
  text: string,
  expected: {
    id: string;
    isRequired: boolean;
    root: string;
  },
) => ReturnCheck = now.checkReturn;
export const repairRequest: (id: string, faults: readonly string[]) => string = now.repairRequest;
export const returnInstructions: (id: string) => string = now.returnInstructions;
export const inTreeOrder: (delegations: readonly Delegation[]) => Delegation[] = now.inTreeOrder;
export const timeLeft: (arg1: Delegation, now: Date) => string = now.timeLeft;
export const treeLines: (delegations: readonly Delegation[], now: Date) => string[] = now.treeLines;

export type Types = [
  Holds<IsCompatible<Activity, now.Activity>>,
  Holds<IsCompatible<Clock, now.Clock>>,
  Holds<IsCompatible<Failure, now.Failure>>,
  Holds<IsCompatible<Outcome, now.Outcome>>,
  Holds<IsCompatible<Work, now.Work>>,
  Holds<IsCompatible<SubagentReturn, now.SubagentReturn>>,
];

type Activity = "paused" | "working" | "silent";
interface Clock {
  elapsedMs: number;
  silentMs: number;
}
type Failure =
  | ({
      kind: "timeout";
    } & Expiry)
  | {
      kind: "interrupted";
      cause: string;
    }
  | {
      kind: "empty";
    }
  | {
      kind: "error";
      message: string;
    }
  | {
      kind: "invalid";
      code: Code;
      faults: readonly string[];
    };
interface Outcome {
  status: Exclude<Delegation["status"], "running">;
  code?: string | undefined;
  summary: string;
  text: string;
  value?: SubagentReturn;
}
interface Work {
  files: Map<string, boolean>;
  check?:
    | {
        command: string;
        exit: number | null;
        isOutdated: boolean;
        isMasked?: boolean;
      }
    | undefined;
}
interface SubagentReturn {
  status: "success" | "failure" | "partial";
  session_id: string;
  summary: string;
  artifacts: {
    type: string;
    path: string;
    summary?: string;
  }[];
  error?: {
    code: string;
    message: string;
  };
  next_steps?: string[];
  operation?: string;
  key_findings?: unknown;
  metadata?: Record<string, unknown>;
}
type Expiry = {
  limit: "timeoutSeconds" | "idleSeconds";
  seconds: number;
};
type Request = Pick<Delegation, "session" | "callId" | "target" | "description"> & {
  callers: readonly string[];
};
type ReturnCheck =
  | {
      kind: "empty";
    }
  | {
      kind: "prose";
    }
  | {
      kind: "valid";
      value: SubagentReturn;
      prose: string;
    }
  | {
      kind: "invalid";
      code: FaultCode;
      faults: string[];
    };
type FaultCode = "VALIDATION_FAILED" | "FILE_NOT_FOUND";
