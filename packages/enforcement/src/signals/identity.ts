import { digest, excerpt, maskSecrets } from "@idumb/core";
import type { CallResult, SeenCall } from "./types.js";

/** Only this much of each end of an output is searched for noise; the middle is hashed as it is. */
const EDGE = 32_768;
const MAX_PLAIN_KEY = 256;
const NOISE = new RegExp(
  [
    /\b\d{4}-\d\d-\d\d[T _]\d\d[:_]\d\d[:_]\d\d(?:[.,_]\d{1,9})?Z?/,
    /(?<![\w:])\d\d?:\d\d:\d\d(?:[.,]\d{1,9})?\b/,
    /\b1\d{9}(?:\d{3})?\b/,
    /\b(?:\d{1,4}[hm] ?){0,2}\d{1,9}(?:\.\d{1,9})? ?(?:[nµμum]?s|secs?|(?:milli)?seconds?|mins?|minutes?)\b/,
    /\b(?:pid|duration(?:_ms)?|elapsed)["':= ]{1,4}\d[\d.]{0,20}/,
    /\(node:\d{1,9}\)/,
    /\b(?:sess?_\w{1,64}|tool_\w{20,64})/,
    /\b(?:tmp|temp|var\/folders\/[^\s/]{1,9}\/[^\s/]{1,64}\/T)[\\/][\w.-]{1,128}/,
    /\btmp[.-]\w{6,32}/,
  ]
    .map((pattern) => pattern.source)
    .join("|"),
  "gi",
);

/** Equal for equal texts, and short. Most are short already, and hashing those would only cost time. */
export function keyOf(text: string): string {
  return text.length <= MAX_PLAIN_KEY ? `=${text}` : `#${digest(text)}`;
}

/** The same data, with the keys of each object in order. */
function sorted(value: unknown): unknown {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map(sorted);
  const copy: Record<string, unknown> = Object.create(null);
  for (const key of Object.keys(value).sort()) copy[key] = sorted((value as Record<string, unknown>)[key]);
  return copy;
}

/** Equal for calls that differ only in the model's caption and time limit, which vary between tries. */
export function callKey({ tool, args }: Pick<SeenCall, "tool" | "args">): string {
  // To another tool, such as one that files a ticket, the description may be the very content.
  const description = tool === "bash" || tool === "task" ? undefined : args.description;
  return keyOf(JSON.stringify([tool, sorted({ ...args, description, timeout: undefined })]));
}

/** Equal for results that differ only in times, process and session ids, and temporary names. */
export function resultKey({ output, isFailure }: CallResult): string {
  const quiet = (text: string): string => text.replace(NOISE, "#");
  if (output.length <= 2 * EDGE) return `${isFailure}${keyOf(quiet(output))}`;
  const pieces = [quiet(output.slice(0, EDGE)), output.slice(EDGE, -EDGE), quiet(output.slice(-EDGE))];
  return `${isFailure}${pieces.map((piece) => digest(piece)).join("")}`;
}

/** A command is cut at its first line, quote or redirection, since file contents may follow. */
export function subjectOf({ tool, args, paths }: SeenCall): string {
  const command = typeof args.command === "string" ? args.command.trimStart().split(/[\n"'<>]/, 1)[0] : undefined;
  const subject = command ?? paths[0] ?? args.filePath ?? args.path ?? args.subagent_type;
  return `${tool} ${typeof subject === "string" ? subject.slice(0, 400) : ""}`;
}

/** A subject, fit to be shown. Few are, so masking waits until then. */
export function labelOf(subject: string): string {
  return excerpt(maskSecrets(subject), 70);
}

export function listOf(names: Iterable<string>): string {
  return excerpt([...new Set(names)].join(", "), 220);
}
