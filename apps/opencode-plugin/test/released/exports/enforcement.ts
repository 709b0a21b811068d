// What @idumb/enforcement has released. Each line must go on compiling: see ../README.md.

import type { Anchor, Cut, Refusal, Role, Settings, Signal } from "@idumb/core";
import * as now from "@idumb/enforcement";
import type { Holds, IsCompatible } from "./compatible.js";

export const Instructions: new () => {
  hear: (sentences: readonly string[], anchors: readonly string[]) => Contradiction | undefined;
} = now.Instructions;
export const readCall: (
  tool: string,
  args: Record<string, unknown>,
  place: Place,
  gate: Settings["gate"],
) => Call | undefined = now.readCall;
export const sweeps: (arg1: Act, state: Uncommitted, root: string) => boolean = now.sweeps;
export const judgeCall: (call: Call, situation: Situation) => Refusal | undefined = now.judgeCall;
export const limitersOf: (chain: readonly Actor[]) => Actor[] = now.limitersOf;
export const roleOf: (agent: string, paths: readonly Grant[], chosen: Settings["roles"]) => Role = now.roleOf;
export const matchesWildcard: (text: string, pattern: string) => boolean = now.matchesWildcard;
export const applyCuts: (text: string, cuts: readonly Cut[]) => string = now.applyCuts;
export const planPruning: (items: readonly Item[], made: readonly Cut[], currentTurn: number) => Cut[] =
  now.planPruning;
export const analyzeShell: (command: string, place: ShellPlace) => ShellAnalysis = now.analyzeShell;
export const CallWatch: new () => {
  before: (call: SeenCall) => {
    key: string;
    isRepeat: boolean;
    refusal?: Refusal;
    isHopeless: boolean;
  };
  after: (call: SeenCall, result: CallResult) => Finding[];
} = now.CallWatch;
export const noteFor: (type: Signal["type"], evidence: readonly string[], focus?: string) => string = now.noteFor;
export const overloadOf: (usedTokens: number, usableTokens: number) => Finding | undefined = now.overloadOf;
export const pathsIn: (text: string) => string[] = now.pathsIn;
export const scoreOf: (signals: readonly Signal[], turn: number, thresholds: Settings["thresholds"]) => Score =
  now.scoreOf;

export type Types = [
  Holds<IsCompatible<Call, now.Call>>,
  Holds<IsCompatible<Place, now.Place>>,
  Holds<IsCompatible<Situation, now.Situation>>,
  Holds<IsCompatible<Actor, now.Actor>>,
  Holds<IsCompatible<Grant, now.Grant>>,
  Holds<IsCompatible<Item, now.Item>>,
  Holds<IsCompatible<ShellAnalysis, now.ShellAnalysis>>,
  Holds<IsCompatible<Step, now.Step>>,
  Holds<IsCompatible<Finding, now.Finding>>,
  Holds<IsCompatible<SeenCall, now.SeenCall>>,
];

interface Call {
  tool: string;
  command?: string;
  acts: Act[];
}
interface Place {
  root: string;
  cwd: string;
  home: string;
}
interface Situation extends Protection {
  chain: readonly Actor[];
  rules: readonly Anchor[];
  settings: Settings;
  lacksTask?: boolean;
}
interface Actor {
  agent: string;
  role: Role;
  paths: readonly Grant[];
  commands: readonly Grant[];
}
interface Grant {
  pattern: string;
  action: "allow" | "ask" | "deny";
}
type Item = {
  id: string;
  text: string;
  turn: number;
  step: number;
} & (
  | {
      kind: "tool";
      tool: string;
      args: Record<string, unknown>;
      isFailure: boolean;
    }
  | {
      kind: "user";
      pasted: Span[];
    }
);
interface ShellAnalysis {
  effect: Effect;
  steps: Step[];
}
interface Step {
  words: string[];
  spellings: string[];
  cwd: string | undefined;
  effect: Effect;
  reason: string;
  kind?: "check" | "inline" | "destructive" | "unreadable";
  targets: Target[];
  hasHiddenTargets: boolean;
}
type Finding = {
  type: Signal["type"];
  severity: number;
  evidence: string;
};
type SeenCall = {
  tool: string;
  args: Record<string, unknown>;
  paths: string[];
  sleeps: boolean;
};
interface Contradiction {
  severity: number;
  evidence: string;
}
type Act = Omit<Step, "targets"> & {
  writes: Written[];
};
type Uncommitted = "untracked" | "modified";
interface Protection {
  place: Place;
  promptsForStyles: boolean;
  hasAnchors: boolean;
  uncommitted?: Uncommitted | undefined;
}
type Span = {
  start: number;
  end: number;
};
interface ShellPlace {
  cwd: string;
  home: string;
}
type Effect = "reads" | "writes" | "unknown";
interface Target {
  path: string;
  isTree: boolean;
  isGlob: boolean;
}
type CallResult = {
  output: string;
  isFailure: boolean;
  change?: string | undefined;
  scope?: readonly string[] | undefined;
};
type Score = {
  action: "continue" | "pause" | "intervene" | "escalate";
  type?: Kind;
  value: number;
  scores: Record<Kind, number>;
  evidence: string[];
};
interface Written {
  name: string;
  real: string;
  contents?: (() => string[]) | undefined;
  isSeenByHost: boolean;
}
type Kind = Signal["type"];
