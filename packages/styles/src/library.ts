import { join, resolve } from "node:path";
import { builtInStyles } from "./built-in/index.js";
import { StyleFolder } from "./folder.js";
import { indexStyles, keyOf } from "./names.js";
import type { Style } from "./style.js";

const OURS = join(".idumb", "brain", "styles");
const CLAUDE = join(".claude", "output-styles");

/** The styles a project can use. Every call sees the files as they are now; a bad one goes to `onProblem`. */
export class StyleLibrary {
  readonly #folders: StyleFolder[];
  readonly #builtIn = builtInStyles();

  constructor(options: { root: string; home: string; onProblem?: (message: string, source: Style["source"]) => void }) {
    const { root, home, onProblem = () => {} } = options;
    const folder = (base: string, path: string, source: Style["source"]): StyleFolder =>
      new StyleFolder(resolve(base, path), source, (message) => onProblem(message, source));
    this.#folders = [folder(root, OURS, "project"), folder(root, CLAUDE, "claude-project")];
    if (resolve(home) !== resolve(root)) this.#folders.push(folder(home, OURS, "user"));

    // Claude Code keeps its user's files in `~/.claude`, unless this variable names another folder.
    const moved = process.env.CLAUDE_CONFIG_DIR?.trim().replace(/^~(?=$|[\\/])/, () => home);
    const claudeFolders = new Set([...(moved ? [resolve(root, moved, "output-styles")] : []), resolve(home, CLAUDE)]);
    claudeFolders.delete(resolve(root, CLAUDE));
    for (const path of claudeFolders) this.#folders.push(folder(root, path, "claude-user"));
  }

  /** In lookup order, without the styles that an earlier folder overrides. */
  list(): Style[] {
    return [...new Set(this.#index().values())];
  }

  /** By name or file name, in any letter case. `name` is only compared, never opened as a path. */
  find(name: string): Style | undefined {
    return this.#index().get(keyOf(name));
  }

  #index(): Map<string, Style> {
    return indexStyles([...this.#folders.map((folder) => folder.files()), this.#builtIn]);
  }
}
