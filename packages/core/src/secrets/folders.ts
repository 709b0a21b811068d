import { type Dirent, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { stampFrom } from "../storage/stamp.js";

/** What tools keep in these is not the project's own. */
const SKIPPED =
  /^(node_modules|bower_components|vendor|target|venv|site-packages|__pycache__|Pods|\.(git|hg|svn|idumb|venv|tox|cache|next|nuxt|turbo|gradle|lake|yarn|pnpm-store|terraform|\w+_cache))$/;

/** Lists folders for files. A folder that has not changed since it was last listed costs one `stat`. */
export class FolderWatch {
  private readonly listed = new Map<string, { stamp: string | undefined; folders: string[] }>();

  /** `onFile` hears of each file in a folder that is new or has changed. */
  constructor(private readonly onFile: (path: string) => void) {}

  /** Looks at the `limit` folders that are nearest to `top`. It follows no link to a folder. */
  walk(top: string, limit: number): void {
    const queue = [top];

    for (const folder of queue) {
      const inner = this.list(folder);
      queue.push(...inner.slice(0, limit - queue.length));
    }
  }

  private list(folder: string): string[] {
    let entries: Dirent[];
    let stamp: string | undefined;

    try {
      stamp = stampFrom(statSync(folder));
      const known = this.listed.get(folder);
      if (stamp !== undefined && stamp === known?.stamp) return known.folders;

      entries = readdirSync(folder, { withFileTypes: true });
    } catch {
      // What cannot be listed here cannot be listed by the agent's tools either.
      return [];
    }

    const folders: string[] = [];
    for (const entry of entries) {
      if (!entry.isDirectory()) this.onFile(join(folder, entry.name));
      else if (!SKIPPED.test(entry.name)) folders.push(join(folder, entry.name));
    }

    this.listed.set(folder, { stamp, folders });
    return folders;
  }
}
