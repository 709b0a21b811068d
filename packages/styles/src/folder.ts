import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { decodeText, errnoOf, messageOf, stampOf } from "@idumb/core";
import { parseStyle, type StyleFile } from "./parse.js";
import type { Style } from "./style.js";

const MAX_BYTES = 100 * 1024;
const STYLE_FILE = /^(?!\.|readme\.).+\.md$/i;

interface Reading {
  stamp?: string | undefined;
  /** The file's text, or why it was skipped. */
  source: string;
  file?: StyleFile;
}

/** One folder of styles. A file is read, and its problems reported, once for each change to it. */
export class StyleFolder {
  readonly #path: string;
  readonly #source: Style["source"];
  readonly #onProblem: (message: string) => void;
  #readings = new Map<string, Reading>();
  #failure: string | undefined;

  constructor(path: string, source: Style["source"], onProblem: (message: string) => void) {
    this.#path = path;
    this.#source = source;
    this.#onProblem = onProblem;
  }

  files(): StyleFile[] {
    this.#readings = new Map(this.#names().map((name) => [name, this.#read(name)]));
    return [...this.#readings.values()].flatMap(({ file }) => file ?? []);
  }

  #names(): string[] {
    try {
      const names = readdirSync(this.#path);
      this.#failure = undefined;
      return names.filter((name) => STYLE_FILE.test(name)).sort();
    } catch (error) {
      const failure = `The styles in ${this.#path} cannot be listed: ${messageOf(error)}`;
      if (errnoOf(error) !== "ENOENT" && failure !== this.#failure) this.#onProblem(failure);
      this.#failure = failure;
      return [];
    }
  }

  #read(name: string): Reading {
    const path = join(this.#path, name);
    const known = this.#readings.get(name);
    const report = (problem: string): void => this.#onProblem(`Style file ${path}: ${problem}`);
    try {
      const stamp = stampOf(path);
      if (stamp !== undefined && known?.stamp === stamp) return known;
      const stats = statSync(path);
      // Opening a named pipe would wait for ever.
      if (!stats.isFile()) throw new Error("it is not a regular file.");
      if (stats.size > MAX_BYTES) throw new Error("it is over 100 KB.");
      const text = decodeText(readFileSync(path));
      if (text.includes("\0")) throw new Error("it is not text. Save it as UTF-8.");
      if (known?.source === text) return { ...known, stamp };
      return {
        stamp,
        source: text,
        file: parseStyle(text, name.slice(0, -".md".length), { source: this.#source, path }, report),
      };
    } catch (error) {
      const source = `Skipped: ${messageOf(error)}`;
      if (known?.source !== source) report(source);
      return { source };
    }
  }
}
