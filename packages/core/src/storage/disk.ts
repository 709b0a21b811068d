import { statSync } from "node:fs";
import { mkdir, rm, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { ignore, writing } from "./failure.js";
import { followLinks, publish, stage } from "./files.js";
import { ownedName, sweep } from "./owner.js";

const GITIGNORE = `# Written by iDumb. Only settings, project anchors and styles are shared.
*
!/brain/
!/brain/config.json
!/brain/anchors.json
!/brain/styles/
!/brain/styles/**
`;

export interface Replacement {
  path: string;
  content: string | Buffer;
  /** Wait for the disk. It costs milliseconds, so spare copies go without. */
  flush: boolean;
}

/** One project on disk. Locks, temporary files and backups live in its `.idumb/` folder. */
export class Disk {
  readonly root: string;
  readonly folder: string;
  readonly temp: string;
  readonly #onRecovery: ((message: string) => void) | undefined;
  #swept = false;

  constructor(root: string, onRecovery?: (message: string) => void) {
    this.root = resolve(root);
    this.folder = join(this.root, ".idumb");
    this.temp = join(this.folder, "tmp");
    this.#onRecovery = onRecovery;
  }

  /** Looks at the disk every time, because `git clean` may remove the folder under a running process. */
  prepare(): Promise<void> {
    return writing(this.folder, async () => {
      const gitignore = join(this.folder, ".gitignore");
      // An empty one is what a crash or a full disk leaves.
      if (!statSync(gitignore, { throwIfNoEntry: false })?.size) {
        await mkdir(this.folder, { recursive: true });
        await writeFile(gitignore, GITIGNORE);
      }
      await mkdir(this.temp, { recursive: true });
      if (this.#swept) return;
      this.#swept = true;
      await sweep(this.temp);
    });
  }

  /** Replaces each file atomically, in order. All are written out first, so a full disk changes none. */
  async replace(...files: Replacement[]): Promise<void> {
    await this.prepare();
    const moves = files.map((file) => ({ ...file, target: file.path, staged: join(this.temp, ownedName()) }));
    try {
      for (const move of moves) {
        await writing(move.path, async () => {
          move.target = await followLinks(move.path);
          await stage(move.staged, move.content, move.target, move.flush);
        });
      }
      for (const move of moves) await writing(move.path, () => publish(move.staged, move.target));
    } catch (error) {
      await Promise.all(moves.map((move) => rm(move.staged, { force: true }).catch(ignore)));
      throw error;
    }
  }

  report(message: string): void {
    try {
      this.#onRecovery?.(message);
    } catch {
      // A faulty listener must not turn a finished recovery into a failure.
    }
  }
}
