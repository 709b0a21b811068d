import type { ChildProcess } from "node:child_process";

/** One process's place in a rota. */
export interface Seat {
  /** Milliseconds for which the process has been let run. */
  now(): number;
  /** Pauses the process until each other one has had a turn. */
  pass(): Promise<void>;
}

/** Lets processes run one at a time, in the order in which they asked. */
export class Rota {
  private latest: Promise<void> = Promise.resolve();

  constructor(private readonly clock: () => number = () => performance.now()) {}

  /** Calls `work` at the process's first turn. The process is paused until then, and again when `work` has ended. */
  async run<T>(child: Pick<ChildProcess, "kill">, work: (seat: Seat) => Promise<T>): Promise<T> {
    let [spent, since] = [0, 0];
    let handOver = (): void => {};
    const now = (): number => spent + this.clock() - since;
    const pause = (): void => {
      child.kill("SIGSTOP");
      spent = now();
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
    const pass = (): Promise<void> => {
      pause();
      return resume();
    };

    child.kill("SIGSTOP");
    await resume();
    try {
      return await work({ now, pass });
    } finally {
      pause();
    }
  }
}
