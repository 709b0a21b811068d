// Tells when two calls that are worded differently are tries of the same thing.

import type { ToolUse } from "@idumb/core";
import { callKey } from "./identity.js";

const QUOTED = /("(?:[^"\\]|\\.)*"|'[^']*'|\\.)/s;
/** A longer command holds data, and is compared as it is. */
const LONGEST_COMMAND = 4_000;

const SLEEP = /(?<![\w-])((?:start-)?sleep)(?: -\w+)?(?: [\d.]+[smhd]?)+(?![\w.])/gi;
const SLEEP_IN_CODE = /\bsleep\([\d.]+\)/g;
const ONLY_SLEEP = /^(?:\S*\/)?(?:(?:start-)?sleep|wait);?$/i;
const TIME_LIMIT = /(^|[;&|])g?timeout [\d.]+[smh]? /g;
/** `tail -n +40` names a place in a file, and is not matched. */
const COUNT = / (?:-n ?|-c ?|--lines[= ]|-)\d+(?![\w.])/.source;
const TAIL_COUNT = new RegExp(`\\btail${COUNT}`, "g");
const LAST_FILTER = new RegExp(`\\|(?:tail|cat|head(?:${COUNT})?)$`);

export interface RetryKeys {
  /** Equal for calls that differ only in spacing, a caption, or how long they wait. They print the same. */
  wording: string;
  /** Also equal when they differ in how much they show, by `2>&1` or a `tail`. Only their results can tell them apart. */
  family: string;
}

export function retryKeysOf(use: ToolUse): RetryKeys {
  // Spacing is content in a here-document.
  if (use.kind !== "shell" || use.command.length > LONGEST_COMMAND || use.command.includes("<<")) {
    const key = callKey(use);
    return { wording: key, family: key };
  }

  const keyOf = (command: string): string => callKey({ ...use, input: { ...use.input, command } });
  const tidy = tidyCommand(use.command);
  const bare = outsideQuotes(tidy, (code) => code.replace(/ ?2>&1/g, "").replace(TAIL_COUNT, "tail"));

  return { wording: keyOf(tidy), family: keyOf(bare.replace(LAST_FILTER, "")) };
}

/** Whether a call waits and does nothing else. */
export function onlySleeps(use: ToolUse): boolean {
  return use.kind === "shell" && use.command.length <= LONGEST_COMMAND && ONLY_SLEEP.test(tidyCommand(use.command));
}

function tidyCommand(command: string): string {
  const spaced = outsideQuotes(command.trim(), (code) => code.replace(/[ \t]+/g, " ").replace(/ ?([;&|\n]) ?/g, "$1"));

  return spaced.replace(TIME_LIMIT, "$1").replace(SLEEP, "$1").replace(SLEEP_IN_CODE, "sleep()");
}

function outsideQuotes(command: string, change: (code: string) => string): string {
  return command
    .split(QUOTED)
    .map((piece, index) => (index % 2 === 0 ? change(piece) : piece))
    .join("");
}
