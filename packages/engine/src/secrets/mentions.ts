// The paths that a call or a text may name. Most are no paths at all, which costs nothing: only a secret file's name
// leads to a look at the disk.

import { homedir } from "node:os";
import { resolve } from "node:path";
import type { ToolUse } from "@idumb/core";
import type { Call } from "@idumb/enforcement";
import { stringsIn } from "./strings.js";

const MAX_WORDS = 300;
const MAX_CHARS = 4000;

export function pathsInCall(use: ToolUse, call: Call | undefined, directory: string): string[] {
  if (use.kind === "read") return use.paths;
  if (use.kind === "write") return use.changes.map(({ path }) => path);
  if (use.kind === "search") return use.paths.flatMap((path) => [path, resolve(path, "*")]);

  if (use.kind !== "shell") {
    const texts = stringsIn(use.input).slice(0, 20);
    return texts.flatMap((text) => [absolute(text.slice(0, 500), directory), ...pathsInText(text, directory)]);
  }

  // The steps know of quotes and `cd`. The line itself also has redirections, and the paths in inline code.
  const acts = (call?.acts ?? []).slice(0, 50);
  const folders = new Set([use.cwd, ...acts.flatMap(({ cwd }) => cwd ?? [])]);
  const operands = acts.flatMap(({ words, cwd = use.cwd }) => {
    return words.slice(1, MAX_WORDS).map((word) => absolute(word.slice(0, 500), cwd));
  });

  return [...operands, ...[...folders].flatMap((folder) => pathsInText(use.command, folder))];
}

export function pathsInText(text: string, directory: string): string[] {
  const words = new Set(text.slice(0, MAX_CHARS).match(/[^\s"'`=:;|&<>(),]+/g));
  const pathLike = [...words].filter((word) => /[./_]/.test(word));

  return pathLike.slice(0, MAX_WORDS).map((word) => absolute(word, directory));
}

/** The files that a search names before their lines. */
export function pathsInResult(text: string, directory: string): string[] {
  const names = new Set(text.match(/^(?:[A-Z]:)?[^\s:*?]{0,300}[./][^\s:*?/.]{1,100}(?=:)/gm));

  return [...names].slice(0, MAX_WORDS).map((name) => absolute(name, directory));
}

function absolute(word: string, directory: string): string {
  const withHome = word.replace(/^(~|\$HOME|\$\{HOME\})(?=\/)/, () => homedir());
  return resolve(directory, withHome);
}
