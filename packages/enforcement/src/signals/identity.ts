import { digest, excerpt, maskSecrets, type ToolUse } from "@idumb/core";
import { PATH_ARGUMENT } from "../gate/call.js";
import { withoutNoise } from "./noise.js";
import type { CallResult, WatchedCall } from "./types.js";

/** Only this much of each end of an output is searched for noise; the middle is hashed as it is. */
const EDGE = 32_768;

/** The same data, with the keys of each object in order. */
function sorted(value: unknown): unknown {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map(sorted);
  const copy: Record<string, unknown> = Object.create(null);
  for (const key of Object.keys(value).sort()) copy[key] = sorted((value as Record<string, unknown>)[key]);
  return copy;
}

/** Equal for calls that differ only in the model's caption and time limit, which vary between tries. */
export function callKey({ kind, tool, input }: ToolUse): string {
  // To another tool, such as one that files a ticket, the description may be the very content.
  const description = kind === "shell" || kind === "delegate" ? undefined : input.description;
  return digest(JSON.stringify([tool, sorted({ ...input, description, timeout: undefined })]));
}

/** Equal for results that differ only in noise, such as times and process ids. */
export function resultKey({ output, isFailure }: CallResult): string {
  const quiet = (text: string): string => withoutNoise(text, isFailure);
  if (output.length <= 2 * EDGE) return `${isFailure}${digest(quiet(output))}`;

  const pieces = [quiet(output.slice(0, EDGE)), output.slice(EDGE, -EDGE), quiet(output.slice(-EDGE))];
  return `${isFailure}${pieces.map((piece) => digest(piece)).join("")}`;
}

/** The command line of a call. A tool that iDumb does not know may run one too. */
export function commandOf(use: ToolUse): string | undefined {
  const command = use.kind === "shell" ? use.command : use.input.command;
  return typeof command === "string" ? command : undefined;
}

/** The file, folder or agent that a call is aimed at. */
export function targetOf(use: ToolUse): string | undefined {
  switch (use.kind) {
    case "write":
      return use.changes[0]?.path;
    case "read":
    case "search":
      return use.paths[0];
    case "delegate":
      return use.agent;
    case "move":
      return use.folder;
    default: {
      const paths = Object.entries(use.input).flatMap(([key, value]) => (PATH_ARGUMENT.test(key) ? [value] : []));
      return paths.find((path) => typeof path === "string");
    }
  }
}

/** Names a call in a few words that are safe to store and show. */
export function labelOf({ use, paths }: WatchedCall): string {
  // A command is cut at its first line, quote or redirection, since file contents may follow.
  const [commandStart] =
    commandOf(use)
      ?.trimStart()
      .split(/[\n"'<>]/, 1) ?? [];
  const subject = commandStart ?? paths[0] ?? targetOf(use) ?? "";

  return excerpt(maskSecrets(`${use.tool} ${subject.slice(0, 400)}`), 70);
}

export function listOf(names: Iterable<string>): string {
  return excerpt([...new Set(names)].join(", "), 220);
}
