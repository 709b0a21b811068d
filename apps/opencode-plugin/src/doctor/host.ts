import { type RunOptions, type RunResult, runProgram, runShell } from "@idumb/core";
import type { Check } from "./check.js";
import { failureOf } from "./programs.js";

/** The major versions of OpenCode that iDumb supports. Each has a plugin API of its own. */
export type Major = 1 | 2;

const TESTED = { 1: "1.19.5", 2: "2.2.5" };
const INSTALL = `npm install -g @opencode/cli@${TESTED[2]}`;

/** `args` must be iDumb's own constants: on Windows, npm installs a script that only the shell can start. */
export function runOpenCode(args: readonly string[], options: RunOptions): Promise<RunResult> {
  if (process.platform !== "win32") return runProgram("opencode", args, options);
  return runShell(["opencode", ...args.map((arg) => JSON.stringify(arg))].join(" "), options);
}

/**
 * Judges the answer to `opencode --version`. `major` is undefined unless iDumb supports that OpenCode.
 * A later minor version is no finding, since the Loaded check asks it whether iDumb works there.
 */
export function judgeHost(result: RunResult): { check: Check; major: Major | undefined } {
  // OpenCode 1 prints "1.19.5", and OpenCode 2 "opencode v2.2.5".
  const version = result.code === 0 ? /^(?:opencode )?v?(\d+\.\d+\.\d+)/m.exec(result.stdout)?.[1] : undefined;
  if (!version) {
    const fix = `Install OpenCode and put it on the PATH: ${INSTALL}`;
    return { check: { message: failureOf("opencode", result), fix }, major: undefined };
  }

  const major = Number.parseInt(version, 10);
  if (major !== 1 && major !== 2) {
    const message = `${version}; iDumb supports OpenCode 1 and 2 only`;
    return { check: { message, fix: `Install a version that it supports: ${INSTALL}` }, major: undefined };
  }

  const tested = TESTED[major];
  if (version === tested) return { check: { message: version }, major };

  const message = `${version}; iDumb is tested on ${tested}`;
  const isOlder = version.localeCompare(tested, "en", { numeric: true }) < 0;
  return { check: isOlder ? { message, fix: `Run: opencode upgrade ${tested}` } : { message }, major };
}
