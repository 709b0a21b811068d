import { resolve } from "node:path";
import { Disk } from "./disk.js";
import type { Format } from "./document.js";
import { withLock } from "./lock.js";
import { FileStore, type Store } from "./store.js";
import { type Plan, recover, transact } from "./transaction.js";

/** Crash-safe access to one project's files, shared between processes. Paths are relative to `root`, or absolute. */
export class Storage {
  readonly root: string;
  readonly #disk: Disk;

  /** `onRecovery` is told about damaged and conflicted files and interrupted transactions. */
  constructor(root: string, options: { onRecovery?: (message: string) => void } = {}) {
    this.#disk = new Disk(root, options.onRecovery);
    this.root = this.#disk.root;
  }

  /** Creates `.idumb/` and its `.gitignore`. Every write does this by itself. */
  prepare(): Promise<void> {
    return this.#disk.prepare();
  }

  /** Keep the result: each store has its own cache. */
  store<T>(relativePath: string, format: Format<T>): Store<T> {
    return new FileStore(this.#disk, relativePath, format);
  }

  /** Runs `work` alone among all processes. Not re-entrant; fails if one holder keeps it waiting for 15 s. */
  withLock<R>(name: string, work: () => Promise<R>): Promise<R> {
    return withLock(this.#disk, `"${name}"`, work);
  }

  /** Replaces one file atomically. Keeps its mode, and writes through a symbolic link. */
  write(path: string, content: string | Buffer): Promise<void> {
    return this.#disk.replace({ path: resolve(this.root, path), content, flush: true });
  }

  /**
   * Makes all of the plan's writes or none, even across a crash. The plan runs again if a file it read is edited
   * before the commit, so it must have no effects of its own. `read` keeps a BOM and CRLF, and gives undefined for
   * an absent file.
   */
  transact<R>(plan: Plan<R>): Promise<R> {
    return transact(this.#disk, plan);
  }

  /** Finishes or undoes a transaction that a dead process left. Costs one stat when there is none. */
  recover(): Promise<void> {
    return recover(this.#disk);
  }
}
