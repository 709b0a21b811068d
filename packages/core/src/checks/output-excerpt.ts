import { stripVTControlCharacters } from "node:util";
import { Tail } from "../process/tail.js";
import { FailureFinder } from "./failure-finder.js";

const MAX_CHARS = 4000;
const HEAD_CHARS = 800;
const FAILURE_CHARS = 2000;
/** Colour codes and progress bars take room that the reader never sees. */
const RAW_CHARS = 64_000;
const RAW_LINE_CHARS = 2000;
const GAP = "\n[… output left out …]\n";

/** Shortens a check's output, of any length, to its start, its end and the assertions that failed in between. */
export class OutputExcerpt {
  private start = "";
  private readonly end = new Tail(RAW_CHARS);
  private readonly finder = new FailureFinder();
  /** A chunk may end in mid-line, and the other stream may speak before that line goes on. */
  private readonly unfinished = { stdout: "", stderr: "" };

  add(chunk: string, stream: "stdout" | "stderr"): void {
    if (this.start.length < RAW_CHARS) this.start += chunk;
    this.end.add(chunk);

    const lines = (this.unfinished[stream] + chunk).split(/[\r\n]/).map((line) => line.slice(0, RAW_LINE_CHARS));
    this.unfinished[stream] = lines.pop() ?? "";
    for (const line of lines) this.finder.add(plain(line));
  }

  /** Call it once, when the output has ended. */
  finish(): string {
    for (const line of Object.values(this.unfinished)) this.finder.add(plain(line));

    const end = plain(this.end.read()).trim();
    if (this.start.length < RAW_CHARS && end.length <= MAX_CHARS) return end;

    const head = plain(this.start).trim().slice(0, HEAD_CHARS);
    const failures = this.finder.passages().map((lines) => lines.join("\n"));
    const middle = failures.join(GAP).slice(0, FAILURE_CHARS);
    const tail = end.slice(head.length + middle.length - MAX_CHARS);

    const parts = [head, middle, tail].filter((part) => part !== "");
    return parts.join(GAP).replace(/\p{Surrogate}/gu, "");
  }
}

function plain(text: string): string {
  return stripVTControlCharacters(text)
    .replace(/\r\n?/g, "\n")
    .replace(/[^\P{Cc}\n\t]/gu, "");
}
