import type { ChildProcess } from "node:child_process";

/** A process's share of the machine. */
export interface Slot {
  /** Milliseconds for which the process has been let run. */
  elapsedMs(): number;
  /** Pauses the process until each other one has had a turn. */
  yieldTurn(): Promise<void>;
}

/** Lets processes run one at a time, in the order in which they asked. */
export class Scheduler {
  private latest: Promise<void> = Promise.resolve();

  constructor(private readonly clock: () => number = () => performance.now()) {}

  /** Calls `work` at the process's first turn. The process is paused until then, and again when `work` has ended. */
  async run<T>(child: Pick<ChildProcess, "kill">, work: (slot: Slot) => Promise<T>): Promise<T> {
    let spent = 0;
    let since = 0;
    let handOver = (): void => {};

    const elapsedMs = (): number => spent + this.clock() - since;
    const pause = (): void => {
      child.kill("SIGSTOP");
      spent = elapsedMs();
      handOver();
    };

    const resume = async (): Promise<void> => {
      const ahead = this.latest;
      this.latest = new Promise((resolve) => {
        handOver = resolve;
      });
      await ahead;
      since = this.clock();
      child.kill("SIGCONT");
    };

    const yieldTurn = (): Promise<void> => {
      pause();
      return resume();
    };

    child.kill("SIGSTOP");
    await resume();
    try {
      return await work({ elapsedMs, yieldTurn });
    } finally {
      pause();
    }
  }
}
