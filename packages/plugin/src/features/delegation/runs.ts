import type { Delegation } from "@idumb/core";
import type { Clock, Failure, Registry, Work } from "@idumb/delegation";
import { slot } from "../../host/sessions.js";
import type { ModelRef } from "../../host/types.js";

/** Why another feature stopped a child, which its parent should hear in place of "interrupted". */
export const stopCause = slot((): { failure?: Failure | undefined } => ({}));

/** A delegation that this process is watching. */
export class Run {
  readonly work: Work = { files: new Map() };
  /** The sessions whose work counts as the child's. */
  readonly workers = new Set<string>();
  /** The child's running tools, and its open questions to the user. */
  readonly tools = new Set<string>();
  readonly prompts = new Set<string>();
  clock: Clock = { elapsedMs: 0, silentMs: 0 };
  hasSpoken = false;
  /** What a feature adds to the child's first message. */
  brief: string | undefined;
  isBriefed = false;
  isBackground = false;
  /** iDumb itself is at work on the child's answer. */
  isReviewed = false;
  model: ModelRef | undefined;
  /** Why iDumb or the user stopped it. */
  stopped: Failure | undefined;
  readonly stopping = new AbortController();
  /** The text for the parent. Set once, by whatever ends the run first. */
  ending: Promise<string> | undefined;

  constructor(
    readonly record: Delegation,
    readonly registry: Registry,
    /** Whether the child is told its id and must answer in JSON. */
    public needsReturn: boolean,
  ) {}

  get child(): string | undefined {
    return this.record.childSession;
  }
}

export class Runs extends Set<Run> {
  ofCall(session: string, callOrPart: string | undefined): Run | undefined {
    return this.madeBy(session).findLast(({ record }) => record.callId === callOrPart || record.partId === callOrPart);
  }

  ofChild(session: string | undefined): Run | undefined {
    return session && this.size > 0 ? [...this].findLast(({ child }) => child === session) : undefined;
  }

  madeBy(session: string | undefined): Run[] {
    return [...this].filter(({ record }) => record.session === session);
  }

  /** The run, and all that its child started. */
  withDescendants(run: Run): Run[] {
    const found = new Set([run]);
    for (const { child } of found) for (const next of this.madeBy(child)) found.add(next);
    return [...found];
  }
}
