import { readFileSync, statSync } from "node:fs";
import { messageOf } from "../errors.js";
import { ABSENT, stampOf } from "../storage/stamp.js";
import { decodeText } from "../text.js";
import { whenUnreadable } from "./damaged.js";
import { type ParsedSettings, parseSettings } from "./parse.js";

const MAX_BYTES = 1_000_000;

/** The settings on disk, read again only when the file has changed. Never throws. */
export class SettingsFile {
  private stamp: string | undefined;
  private source = "";
  private parsed: ParsedSettings = parseSettings("");

  constructor(
    private readonly path: string,
    private readonly onProblem: (message: string) => void,
  ) {}

  read(): ParsedSettings {
    try {
      const stamp = stampOf(this.path);
      if (stamp !== undefined && stamp === this.stamp) return this.parsed;
      const text = stamp === ABSENT ? "" : readText(this.path);
      this.adopt(text, () => parseSettings(text));
      this.stamp = stamp;
    } catch (error) {
      const cause = messageOf(error);
      this.adopt(cause, () => whenUnreadable(cause, this.parsed.settings));
      this.stamp = undefined;
    }
    return this.parsed;
  }

  /** One content is parsed, and its problems are reported, once. */
  private adopt(source: string, parse: () => ParsedSettings): void {
    if (source === this.source) return;
    [this.source, this.parsed] = [source, parse()];
    for (const problem of this.parsed.problems) this.onProblem(problem);
  }
}

function readText(path: string): string {
  if (statSync(path).size > MAX_BYTES) throw new Error("it is over 1 MB");
  return decodeText(readFileSync(path));
}
