// A child process for the storage tests: `worker <job> <root> [argument]`.
import { basename } from "node:path";
import * as z from "zod";
import { messageOf } from "../../errors.js";
import { Journal, Storage } from "../index.js";
import { COUNTER, counter, increment } from "./counter.js";
import { interceptWrites } from "./faults.js";

const [job = "", root = "", argument = ""] = process.argv.slice(2);
const storage = new Storage(root);
const store = storage.store(COUNTER, counter);

function say(value: unknown): void {
  process.stdout.write(`${value}\n`);
}

/** `point` is the number of a filesystem step, or the name of the file that is about to be replaced. */
async function dieAt(point: string): Promise<void> {
  let step = 0;
  await interceptWrites((call, args) => {
    const reached = String(++step) === point || (call === "renameSync" && basename(String(args[1])) === point);
    if (reached) process.kill(process.pid, "SIGKILL");
  });
}

const jobs: Record<string, () => Promise<unknown>> = {
  async count() {
    for (let done = 0; done < Number(argument); done++) say((await store.update(increment)).count);
  },
  async append() {
    const journal = new Journal(storage, ".idumb/journal.jsonl", z.string());
    for (let done = 0; done < 25; done++) await journal.append(`${argument}:${done}`);
  },
  hold: () =>
    storage.withLock("held", () => {
      say(process.pid);
      return new Promise((resolve) => setTimeout(resolve, 30_000));
    }),
  async transact() {
    await dieAt(argument);
    await storage.transact(async () => ({ writes: { a: "new a", "sub/b": "new b", c: "new c" }, result: null }));
  },
  async recover() {
    await dieAt(argument);
    await storage.recover();
  },
  async unprivileged() {
    // Permissions do not bind root.
    if (process.getuid?.() === 0) process.setuid?.(65534);
    say((await store.read()).count);
    say(await store.update(increment).catch(messageOf));
  },
};

await jobs[job]?.();
