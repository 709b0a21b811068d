import { readFileSync, statSync } from "node:fs";
import { messageOf } from "../errors.js";
import type { JsonObject } from "../json.js";
import { ABSENT, stampOf } from "../storage/stamp.js";
import { decodeText } from "../text.js";
import type { Layer } from "./damaged.js";
import { parseLayer } from "./parse.js";

export const MAX_BYTES = 1_000_000;

/** One file of settings, read again only when it has changed. Never throws. */
export class SettingsFile {
  private stamp: string | undefined;
  private source = "";
  private parsed: Layer = parseLayer("");

  constructor(
    readonly path: string,
    /** What messages call the file. */
    readonly name: string,
    private readonly whenUnreadable: (cause: string, last: JsonObject) => Layer,
    private readonly onProblem: (message: string) => void,
  ) {}

  read(): Layer {
    try {
      const stamp = stampOf(this.path);
      if (stamp !== undefined && stamp === this.stamp) return this.parsed;
      const text = stamp === ABSENT ? "" : readText(this.path);
      this.adopt(text, () => parseLayer(text));
      this.stamp = stamp;
    } catch (error) {
      const cause = messageOf(error);
      this.adopt(cause, () => this.whenUnreadable(cause, this.parsed.given));
      this.stamp = undefined;
    }
    return this.parsed;
  }

  problems(): string[] {
    return this.read().problems.map((problem) => `${this.name}: ${problem}`);
  }

  /** One content is parsed, and its problems are reported, once. */
  private adopt(source: string, parse: () => Layer): void {
    if (source === this.source) return;
    [this.source, this.parsed] = [source, parse()];
    for (const problem of this.parsed.problems) this.onProblem(`${this.name}: ${problem}`);
  }
}

function readText(path: string): string {
  if (statSync(path).size > MAX_BYTES) throw new Error("it is over 1 MB");
  return decodeText(readFileSync(path));
}
