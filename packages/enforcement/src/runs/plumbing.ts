// What the rest of a command line does to the exit code and the output of its checks.

import { exitProvesSuccess } from "../shell/exit-status.js";
import type { Step } from "../shell/index.js";
import type { CheckRun, StatusEcho } from "./types.js";

const MAX_CHARS = 10_000;
const NEVER_FAILS = /^(tail|head|tee|cat|echo|printf|true|:|exit|sort|uniq|cut|tr|wc|sed|date|popd)$/;
const PICKS_LINES = /^(e?grep|rg|sed|awk|select-string|findstr)$/i;
/** A pattern that lets failures through as well. */
const KEEPS_FAILURES = /fail|test result| -v /i;

const STATUS = /\$\?|\$\{PIPESTATUS\[0\]\}|\$\{?pipestatus\[1\]\}?/;
const LAST_ECHO = /(?:&& {0,3}echo ([^;&|\n$]{1,80}))?\|\| {0,3}echo ([^;&|\n$]{1,80})$/;

type Words = Pick<Step, "words">;

/** Whether none of these steps, which follow a check, can give the line a failing exit code. */
export function neverFail(steps: readonly Words[]): boolean {
  return steps.every(({ words: [program] }) => program === undefined || NEVER_FAILS.test(program));
}

/** How the steps that follow a check cut its output. */
export function cutsOf(steps: readonly Words[]): Pick<CheckRun, "isFiltered" | "headLines"> {
  const isFiltered = steps.some(
    ({ words }) => PICKS_LINES.test(words[0] ?? "") && !KEEPS_FAILURES.test(words.join(" ")),
  );

  const head = steps.find(({ words }) => words[0] === "head")?.words.join(" ");
  const headLines = head === undefined ? undefined : Number(/\d+/.exec(head)?.[0] ?? 10);

  return { isFiltered, headLines };
}

/** How the line prints the status of its checks, if it does. `npm test | tail; echo $?` prints that of `tail`. */
export function statusEchoOf(command: string, isCheck: (step: Step) => boolean): StatusEcho | undefined {
  if (command.length > MAX_CHARS) return undefined;

  const choice = LAST_ECHO.exec(command.trimEnd());
  if (choice && !STATUS.test(command)) {
    const [, passed, failed = ""] = choice;
    const isOfCheck = exitProvesSuccess(command.slice(0, choice.index), isCheck);
    return isOfCheck ? { passed: passed && unquoted(passed).trim(), failed: unquoted(failed).trim() } : undefined;
  }

  const status = STATUS.exec(command);
  if (!status) return undefined;

  const start = Math.max(...[";", "\n", "||"].map((mark) => command.lastIndexOf(mark, status.index)));
  const pipefail = status[0] === "$?" ? "" : "set -o pipefail; ";
  if (start < 0 || !exitProvesSuccess(pipefail + command.slice(0, start), isCheck)) return undefined;

  // The status may be kept in a variable, and printed later.
  const statements = command.slice(start).split(/[;\n]|&&|\|\|/);
  const variable = statements.map((text) => /^\s*(\w+)=\$/.exec(text)?.[1]).find(Boolean);
  const printed = variable ? new RegExp(`\\$\\{?${variable}\\b\\}?`) : STATUS;

  const echo = statements.map((text) => text.trim()).find((text) => text.startsWith("echo ") && printed.test(text));
  if (!echo) return undefined;

  const [before = "", after = ""] = unquoted(echo.slice("echo ".length)).split(printed);
  return { before: before.trimStart(), after: after.trimEnd() };
}

/** The exit code that the line printed for its checks. */
export function echoedExit(echo: StatusEcho, lines: readonly string[]): number | undefined {
  if ("failed" in echo) {
    const last = lines.findLast((line) => line === echo.passed || line === echo.failed);
    return last === undefined ? undefined : Number(last === echo.failed);
  }

  const { before, after } = echo;
  const codes = lines
    .filter((line) => line.startsWith(before) && line.endsWith(after))
    .map((line) => line.slice(before.length, line.length - after.length))
    .filter((code) => /^\d{1,3}$/.test(code));

  return codes.length > 0 ? Number(codes.at(-1)) : undefined;
}

function unquoted(text: string): string {
  return text.replace(/["']/g, "");
}
