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

/** A short, stable name for some content. The whole SHA-256 has a `length` of 64. */
export function digest(content: string | Uint8Array, length = 16): string {
  return createHash("sha256").update(content).digest("hex").slice(0, length);
}

/** By the byte-order mark, which PowerShell and Notepad write. */
export function isUtf16([first, second]: Uint8Array): boolean {
  return (first === 0xff && second === 0xfe) || (first === 0xfe && second === 0xff);
}

/** A file's text as an editor shows it: UTF-8 or UTF-16, without the byte-order mark. */
export function decodeText(bytes: Uint8Array): string {
  const buffer = Buffer.from(bytes);
  if (!isUtf16(bytes)) return buffer.toString("utf8").replace(/^\uFEFF/, "");
  const units = buffer.subarray(2, buffer.length & ~1);
  return (bytes[0] === 0xfe ? units.swap16() : units).toString("utf16le");
}
