// Output from several packages at once: whose each line is, and where its paths start.

import { posix, resolve } from "node:path";
import { unescape as unescapeUrl } from "node:querystring";

const SCRIPT = String.raw`(?:test|lint|check|type|build|compile|verify|ci|unit|e2e|format|tsc)[\w:-]*`;
const PREFIXES = [
  new RegExp(String.raw`^(?<folder>[\w@./-]+) ${SCRIPT}:(?: |$)`), // pnpm
  /^(?<folder>[\w@.-]+\/[\w@./-]+) [\w:-]+:(?: |$)/, // pnpm, with any script
  new RegExp(String.raw`^[\w@./-]+:${SCRIPT}:(?: |$)`), // turbo
  /^[a-z][\w.-]*-\d+ +\|(?: |$)/, // docker compose
  /^\[[\w:-]+\](?: |$)/, // concurrently
];
const TIMESTAMP = /^\d{4}-\d\d-\d\dT[\d:.]+Z(?: |$)/;
/** pnpm's banner for a script, and vitest's. */
const ANNOUNCED_FOLDER = /^(?:> \S+@\S* \S+| RUN {2}v\S+) ((?:[A-Za-z]:)?[\\/].*)/;

export interface TaskLine {
  /** The same for all lines of one package's script, and empty for a line with no prefix. */
  task: string;
  text: string;
  /** Where the task runs, if this line says so. */
  folder: string | undefined;
}

export function splitTask(root: string, printed: string): TaskLine {
  // pnpm announces a script as `folder name$ command`.
  const line = printed.replace(TIMESTAMP, "").replace(/^([\w@./-]+ [\w:-]+)\$ /, "$1: $$ ");
  const prefix = PREFIXES.map((pattern) => pattern.exec(line)).find(Boolean);
  const text = line.slice(prefix?.[0].length ?? 0);

  const announced = ANNOUNCED_FOLDER.exec(text)?.[1];
  const inside = announced ? relativeTo(root, `${announced}/.`) : undefined;
  const folder = prefix?.groups?.folder ?? (inside && !isAbsolute(inside) ? inside : undefined);

  return { task: prefix?.[0].trim() ?? "", text, folder };
}

/** A printed path as a report names it. */
export function pathFrom(root: string, folder: string, printed: string): string {
  const path = printed.startsWith("file://") ? pathOfUrl(printed) : printed.replaceAll("\\", "/");

  return relativeTo(root, isAbsolute(path) ? path : posix.join(folder, path));
}

/** The log may be another system's, so `fileURLToPath` does not fit. */
function pathOfUrl(url: string): string {
  const path = url.replace(/^file:\/\/(?:\/(?=[A-Za-z]:))?/, "");

  return unescapeUrl(path);
}

function isAbsolute(path: string): boolean {
  return /^(?:[a-z]:)?\//i.test(path);
}

function relativeTo(root: string, file: string): string {
  const isWindows = /^[a-z]:/i.test(root);
  const prefix = posix.normalize(`${(isWindows ? root : resolve(root)).replaceAll("\\", "/")}/`);
  const path = `${posix.normalize(file.replaceAll("\\", "/"))}/`;
  const isInside = isWindows ? path.toLowerCase().startsWith(prefix.toLowerCase()) : path.startsWith(prefix);

  return path.slice(isInside ? prefix.length : 0, -1) || ".";
}
