/** Finds the commit subjects that a file shows as good, which every rule about subjects must let through. */

import type { Block } from "./blocks.js";
import { isNegative } from "./polarity.js";

const IN_COMMAND = /\bgit commit [^"']{0,20}m (?:"([^"]+)"|'([^']+)')/;
const QUOTED = /`([^`]{1,200})`|["“]([^"“”`]{1,200})["”]/g;
const PLACEHOLDER = /message|descri|type|subject|summary|[<$]|\.\.\.|^\S*$/i;
/** A type, after at most one word such as an emoji or a ticket. */
const TYPED = /^(?:[^\s*-]\S{0,20} )?(?:feat|fix|chore|docs|refactor)(?:\([^()]{1,40}\))?!?: \S/i;
const FREE_TEXT = /^(?:\[[\w -]+\] |[A-Z][a-z]+:? )[\w .-]+$/;
const GIVES_EXAMPLES = /example|e\.g\.|\blike\b|such as/;
/** What is quoted beside these words is only a piece of a message. */
const PIECE = /imperative|mood|tense|verb|body|footer|trailer|issue|description|\bprs?\b|pull request/;

/** `topic` is the nearest headings and labels, in lower case. */
export function subjectsShownIn({ kind, text }: Block, topic: string): string[] {
  const words = text.replace(QUOTED, "").toLowerCase();
  if (/❌|🚫/u.test(text) || isNegative(words)) return [];

  const given = IN_COMMAND.exec(text)?.slice(1).find(Boolean);
  if (given) return PLACEHOLDER.test(given) ? [] : [given];
  if (!`${topic} ${words}`.includes("commit")) return [];

  const isExample = kind !== "code" && GIVES_EXAMPLES.test(`${topic} ${words}`) && !PIECE.test(words);
  const quoted = [...text.matchAll(QUOTED)].map((match) => match[1] ?? match[2] ?? "");
  const shown = kind === "code" ? [text.replace(/^✅ *| +#.*/gu, "")] : quoted;

  return shown.filter((each) => !PLACEHOLDER.test(each) && (TYPED.test(each) || (isExample && FREE_TEXT.test(each))));
}
