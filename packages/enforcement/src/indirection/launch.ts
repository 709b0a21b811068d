import { readFileSync, statSync } from "node:fs";
import { dirname, isAbsolute, relative, sep } from "node:path";
import { decodeText } from "@idumb/core";
import type { Act } from "../gate/call.js";

const MAX_BYTES = 256 * 1024;
const MAX_FILES = 300;

/** Shell code that one step starts, though the command line does not show it. */
export interface Launch {
  /** Where the code is written, for a person: `the "release" script of package.json`. */
  source: string;
  /** The ways in which people write this step, without its arguments: `npm test`, `npm run test`. */
  names: string[];
  code: string;
  cwd: string;
  /** A script's own name, and then its arguments. */
  parameters?: string[];
  /** The step names the program itself, as `pnpm prisma` does, so the project wrote none of this code. */
  isProgram?: boolean;
}

/** Gives what a step starts, and nothing for a step of another program. `cwd` is the root when it is not known. */
export type Launcher = (act: Act & { cwd: string }, files: ProjectFiles) => Launch[] | Promise<Launch[]>;

/** Reads the files of one project for one call, each once and only so many. */
export class ProjectFiles {
  /** What the line itself writes, by absolute path. Undefined where the text is not known. */
  readonly written = new Map<string, string | undefined>();
  private readonly texts = new Map<string, string | undefined>();

  constructor(readonly root: string) {}

  /** With Unix line ends. Undefined for what is absent, no regular file, or past a limit. */
  read(path: string): string | undefined {
    if (this.written.has(path)) return this.written.get(path);

    if (!this.texts.has(path) && this.texts.size < MAX_FILES) this.texts.set(path, textOf(path));
    return this.texts.get(path);
  }

  holds(path: string): boolean {
    const inner = relative(this.root, path);
    return inner.split(sep)[0] !== ".." && !isAbsolute(inner);
  }

  nameOf(path: string): string {
    return relative(this.root, path).replaceAll(sep, "/");
  }

  /** A folder and those above it, as far as the project reaches. */
  foldersUp(folder: string): string[] {
    if (!this.holds(folder)) return [];
    return this.nameOf(folder) === "" ? [folder] : [folder, ...this.foldersUp(dirname(folder))];
  }
}

function textOf(path: string): string | undefined {
  try {
    const stats = statSync(path);
    if (!stats.isFile() || stats.size > MAX_BYTES) return undefined;

    return decodeText(readFileSync(path)).replaceAll("\r\n", "\n");
  } catch {
    return undefined;
  }
}

/** Commands that each get a shell of their own, and of which the first failure ends the run. */
export function inSequence(commands: readonly string[]): string {
  return commands.map((command) => `(\n${command}\n)`).join(" && ");
}

/** The name and the value of `name=value`. */
export function splitAtEquals(text: string): [string, string] {
  const [name = "", ...value] = text.split("=");
  return [name, value.join("=")];
}
