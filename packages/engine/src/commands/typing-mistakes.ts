import { excerpt, IdumbError } from "@idumb/core";
import type { Option } from "./spec.js";
import type { Word } from "./words.js";

/** What people guess a subcommand to be called. */
const GUESSES =
  /^(ls|show|get|view|status|edit|update|start|done|complete|finish|close|reopen|rm|del|delete|remove|clear)$/;
const ID = /^(#?\d+(\.\d+)?|a_[\da-f]+)$/i;

/** Whether text is only a subcommand, an id, or both, with perhaps some options: a mistake, and nothing to store. */
export function isCommandLike(text: readonly Word[], subcommands: readonly string[]): boolean {
  if (text.some(({ isQuoted }) => isQuoted)) return false;

  const words = text.map(({ value }) => value.toLowerCase());
  const [first = ""] = words;
  const isSubcommand = subcommands.includes(first);
  const rest = isSubcommand || GUESSES.test(first) ? words.slice(1) : words;
  const hasId = ID.test(rest[0] ?? "");

  // "Remove --legacy-flag" is a title, so a guess counts only alone or with an id.
  if (!isSubcommand && !hasId) return rest.length === 0;

  const afterId = hasId ? rest.slice(1) : rest;
  return afterId.every((word) => word.startsWith("--"));
}

/** A deny option that was taken for text would leave a rule that looks enforced, and is not. */
export function assertNoStrayDenial(options: readonly Option[], text: readonly Word[]): void {
  const denials = options.filter(({ name }) => name.startsWith("deny-")).map(({ name }) => `--${name} "<glob>"`);

  // A bare `--deny` is also clippy's, so it counts only before a quoted glob.
  const stray = text.find(
    ({ value, isQuoted }, at) =>
      !isQuoted && (/^--?deny[-_]?[cp]/i.test(value) || (value === "--deny" && text[at + 1]?.isQuoted)),
  );
  if (!stray || denials.length === 0) return;

  throw new IdumbError(
    "usage",
    `${excerpt(stray.value, 40)} was not read as an option, so nothing was pinned. ` +
      `Write ${denials.join(" or ")} after the text, with the glob in quotes. If it is part of the text, quote all of that.`,
  );
}
