import { readFileSync, statSync } from "node:fs";
import { messageOf } from "../errors.js";
import { decodeText } from "../text.js";
import { type ParsedSettings, parseSettings } from "./parse.js";

const MAX_BYTES = 1_000_000;

/** The settings on disk, read again only when the file has changed. Never throws. */
export class SettingsFile {
  private stamp: string | undefined;
  private parsed: ParsedSettings = parseSettings("");

  constructor(
    private readonly path: string,
    private readonly onProblem: (message: string) => void,
  ) {}

  read(): ParsedSettings {
    try {
      const stat = statSync(this.path, { throwIfNoEntry: false });
      this.refresh(stat ? `${stat.ino} ${stat.size} ${stat.mtimeMs} ${stat.ctimeMs}` : "absent", () => {
        if (stat && stat.size > MAX_BYTES) throw new Error("it is over 1 MB");
        return parseSettings(stat ? decodeText(readFileSync(this.path)) : "");
      });
    } catch (error) {
      const problems = [`The file cannot be read (${messageOf(error)}); the defaults are used.`];
      this.refresh(problems.join(), () => ({ ...parseSettings(""), problems }));
    }
    return this.parsed;
  }

  private refresh(stamp: string, load: () => ParsedSettings): void {
    if (stamp === this.stamp) return;
    this.parsed = load();
    this.stamp = stamp;
    for (const problem of this.parsed.problems) this.onProblem(problem);
  }
}
