import { createHash } from "node:crypto";

/** `3 anchors`, `1 anchor`. */
export function plural(count: number, noun: string): string {
  return `${count.toLocaleString("en-US")} ${noun}${count === 1 ? "" : "s"}`;
}

/** One line of at most `max` characters, for titles and toasts. Never splits a surrogate pair. */
export function excerpt(text: string, max: number): string {
  const head = text.trimStart().slice(0, max * 8);
  const line = head.replace(/[\s\p{Cc}]+/gu, " ").trim();
  if (line.length <= max && head.length < max * 8) return line;
  return `${line.slice(0, max - 1).replace(/[\uD800-\uDBFF]$/, "")}…`;
}

/** A short, stable name for some text. */
export function digest(text: string, length = 16): string {
  return createHash("sha256").update(text).digest("hex").slice(0, length);
}

/** A file's text as an editor shows it: UTF-8 or UTF-16, without the byte-order mark. */
export function decodeText(bytes: Uint8Array): string {
  const mark = ((bytes[0] ?? 0) << 8) | (bytes[1] ?? 0);
  const buffer = Buffer.from(bytes);
  if (mark !== 0xfffe && mark !== 0xfeff) return buffer.toString("utf8").replace(/^\uFEFF/, "");
  const units = buffer.subarray(2, buffer.length & ~1);
  return (mark === 0xfeff ? units.swap16() : units).toString("utf16le");
}
