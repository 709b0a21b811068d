import { dirname } from "node:path";
import { fileURLToPath } from "node:url";
import { excerpt, type RunResult } from "@idumb/core";
import { isHostFlagSet } from "@idumb/plugin";
import type { Check } from "./check.js";
import { type Major, runOpenCode } from "./host.js";

/** OpenCode 1 may install packages before it loads a plugin, which takes 80 seconds without a registry. */
const TIMEOUT_SECONDS = 120;

/** Each starts OpenCode once, loads its plugins and exits. Neither calls a model. */
const QUESTIONS = {
  1: ["debug", "config"],
  // `plugin list` does not wait for plugins to load, but an rpc call does.
  2: ["api", "--standalone", "post", "/api/rpc/idumb/ping", "-d", '{"input":{}}'],
};

/** Asks OpenCode itself, because it says nothing when a plugin fails to load. */
export async function checkLoaded(major: Major | undefined, cwd: string, signal?: AbortSignal): Promise<Check> {
  if (major === undefined) {
    return { message: "unknown, with no supported OpenCode to ask", fix: "Mend the OpenCode finding first." };
  }
  if (major === 1 && isHostFlagSet("OPENCODE_PURE")) {
    return { message: "OPENCODE_PURE is set, so OpenCode loads no plugin", fix: "Unset it." };
  }

  const options = { cwd, timeoutMs: TIMEOUT_SECONDS * 1000, ...(signal && { signal }) };
  return judgeAnswer(major, await runOpenCode(QUESTIONS[major], options));
}

export function judgeAnswer(major: Major, { ending, code, stdout, stderr }: RunResult): Check {
  const fix = "Mend any other finding. If this one stays, read opencode --print-logs.";
  if (ending === "timeout") return { message: `OpenCode gave no answer in ${TIMEOUT_SECONDS} seconds`, fix };

  // Other plugins may print too, so the output is searched and not parsed whole.
  const from = major === 2 ? /"from":\s*"(file:[^"]+)"/.exec(stdout)?.[1] : undefined;
  if (code === 0 && from) return { message: `OpenCode 2 loads iDumb here, from ${dirname(fileURLToPath(from))}` };

  // The plugin adds this command to the config that OpenCode 1 prints.
  const hasCommand = major === 1 && /"idumb:status":\s*\{/.test(stdout);
  if (code === 0 && hasCommand) return { message: "OpenCode 1 loads iDumb here" };

  if (code === 0 || stdout.includes("rpc.unavailable")) {
    return { message: `OpenCode ${major} starts here without iDumb`, fix };
  }
  return { message: `OpenCode ${major} did not start: ${excerpt(stderr, 300) || "it gave no reason"}`, fix };
}
