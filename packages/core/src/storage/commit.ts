import { existsSync, realpathSync } from "node:fs";
import { mkdir, rename, rm } from "node:fs/promises";
import { join, relative, resolve } from "node:path";
import { messageOf } from "../errors.js";
import type { Disk } from "./disk.js";
import { ignore, writing } from "./failure.js";
import { digestOfBytes, digestOfFile, publish, readBytes, stage } from "./files.js";
import { retryRename } from "./rename.js";

export interface Change {
  path: string;
  before: Buffer | undefined;
  after: Buffer;
}

/** A change as recorded on disk: contents by digest, and a relative path so that the project may move. */
interface Step {
  name: string;
  before: string | null;
  after: string | null;
}

/**
 * The one commit in flight, under `.idumb/transaction/`. Each step has its new and old content there, as `<n>.new`
 * and `<n>.old`. The list of steps is named `redo` from the moment the commit counts, and `undo` once it is called
 * off. With neither, no file has been touched. Both directions can be run again after a crash.
 * Everything but `exists` needs the transaction lock.
 */
export class Commit {
  readonly #disk: Disk;
  readonly #folder: string;

  constructor(disk: Disk) {
    this.#disk = disk;
    this.#folder = join(disk.folder, "transaction");
  }

  exists(): boolean {
    return existsSync(this.#folder);
  }

  /** False, with nothing changed, if `stillValid` says no or a file was edited meanwhile. */
  async run(changes: readonly Change[], stillValid: () => boolean): Promise<boolean> {
    const root = realpathSync(this.#disk.root);
    const steps = changes.map(({ path, before, after }) => ({
      name: relative(root, path),
      before: digestOfBytes(before),
      after: digestOfBytes(after),
    }));
    let begun = false;
    try {
      await this.#disk.prepare();
      await mkdir(this.#folder);
      for (const [index, { path, before, after }] of changes.entries()) {
        await writing(path, async () => {
          await stage(this.#file(`${index}.new`), after, path, true);
          if (before) await stage(this.#file(`${index}.old`), before, path, false);
        });
      }
      await stage(this.#file("draft"), JSON.stringify(steps), this.#file("redo"), false);
      begun = await publish(this.#file("draft"), this.#file("redo"), stillValid);
    } finally {
      if (!begun) await this.#clear().catch(ignore);
    }
    return begun && (await this.#redo(steps));
  }

  async recover(): Promise<void> {
    if (!this.exists()) return;
    const redo = await this.#steps("redo");
    const steps = redo ?? (await this.#steps("undo"));
    if (!steps) return this.#clear();

    const edited = steps.filter((step) => this.#isEdited(step));
    let finished = false;
    let reason = "";
    if (!redo) await this.#undo(steps);
    else {
      try {
        finished = await this.#redo(steps);
      } catch (error) {
        if (this.exists()) throw error;
        reason = ` ${messageOf(error)}`;
      }
    }
    const kept = edited.length > 0 ? ` Kept as edited since, so check: ${namesOf(edited)}.` : "";
    const outcome = finished ? "finished" : "undone";
    this.#disk.report(`An interrupted change to ${namesOf(steps)} was ${outcome}.${kept}${reason}`);
  }

  async #redo(steps: Step[]): Promise<boolean> {
    let finished = false;
    try {
      finished = await this.#apply(steps);
    } finally {
      if (finished) await this.#clear().catch(ignore);
      else {
        await retryRename(() => rename(this.#file("redo"), this.#file("undo")));
        await this.#undo(steps);
      }
    }
    return finished;
  }

  async #apply(steps: Step[]): Promise<boolean> {
    const isApplied = (index: number): boolean => !existsSync(this.#file(`${index}.new`));
    for (const [index, step] of steps.entries()) {
      if (isApplied(index)) continue;
      const path = this.#pathOf(step);
      const untouched = (): boolean => digestOfFile(path) === step.before;
      if (await writing(path, () => publish(this.#file(`${index}.new`), path, untouched))) continue;
      if (digestOfFile(path) === step.after) continue;
      // An edit on top of an applied step cannot be taken back, so then finishing leaves the least disagreement.
      if (!steps.some((other, at) => isApplied(at) && this.#isEdited(other))) return false;
      this.#disk.report(`${step.name} was edited during a change to ${namesOf(steps)}, and does not hold it.`);
    }
    return true;
  }

  async #undo(steps: Step[]): Promise<void> {
    for (const [index, step] of steps.entries()) {
      const path = this.#pathOf(step);
      const old = this.#file(`${index}.old`);
      const ours = (): boolean => digestOfFile(path) === step.after;
      if (!ours()) continue;
      if (step.before === null) await rm(path);
      // Old contents are not flushed, so a power cut may have left one incomplete.
      else if (digestOfFile(old) === step.before) await writing(path, () => publish(old, path, ours));
    }
    await this.#clear();
  }

  async #steps(list: "redo" | "undo"): Promise<Step[] | undefined> {
    const bytes = await readBytes(this.#file(list));
    try {
      const steps: Step[] = JSON.parse(String(bytes));
      return steps.every((step) => typeof step.name === "string") ? steps : undefined;
    } catch {
      return undefined;
    }
  }

  /** The list goes first: without it, whatever remains means nothing. */
  async #clear(): Promise<void> {
    await rm(this.#file("redo"), { force: true });
    await rm(this.#file("undo"), { force: true });
    await rm(this.#folder, { recursive: true, force: true });
  }

  #isEdited(step: Step): boolean {
    const now = digestOfFile(this.#pathOf(step));
    return now !== step.before && now !== step.after;
  }

  #pathOf(step: Step): string {
    return resolve(realpathSync(this.#disk.root), step.name);
  }

  #file(name: string): string {
    return join(this.#folder, name);
  }
}

function namesOf(steps: readonly Step[]): string {
  return steps.map((step) => step.name).join(", ");
}
