import { decodePath, encodePath } from "./text.js";
import type { Pointer } from "./types.js";

/** A bare word is a remark, as in "(optional)", so such a file name goes in backticks. */
const BARE_PATH = /^(?!e\.g\.|i\.e\.)(?=.*(?:\/|\.[a-z]|:\d))[^\s`@][^\s`]*$/i;

export function writePlace({ file, line }: Pointer): string | undefined {
  if (!file) return undefined;
  const place = encodePath(file) + (line === undefined ? "" : `:${line}`);
  return BARE_PATH.test(place) ? place : `\`${place}\``;
}

export function readPlace(written: string): Pointer {
  const place = /^`([^`]+)`$/.exec(written)?.[1] ?? (BARE_PATH.test(written) ? written : undefined);
  if (place === undefined) return {};
  const line = /:(\d{1,15})$/.exec(place);
  return line ? { file: decodePath(place.slice(0, line.index)), line: Number(line[1]) } : { file: decodePath(place) };
}

/** Splits `Back off (src/upload.ts:88, @builder)`. The title is still escaped. */
export function splitPointer(written: string): { title: string } & Pointer {
  const start = written.lastIndexOf(" (");
  if (start < 0 || !written.endsWith(")")) return { title: written };
  const pointer: Pointer = {};
  for (const part of written.slice(start + 2, -1).split(",")) {
    const word = part.trim();
    const found = /^@\S+$/.test(word) ? { agent: decodePath(word.slice(1)) } : readPlace(word);
    if (Object.keys(found).length === 0 || Object.keys(found).some((key) => key in pointer)) return { title: written };
    Object.assign(pointer, found);
  }
  return { title: written.slice(0, start).trimEnd(), ...pointer };
}

export function joinPointer(title: string, pointer: Pointer): string {
  const parts = [writePlace(pointer), pointer.agent && `@${encodePath(pointer.agent)}`].filter(Boolean);
  if (parts.length > 0) return `${title} (${parts.join(", ")})`;
  const start = title.lastIndexOf(" (");
  if (splitPointer(title).title === title) return title;
  return joinPointer(`${title.slice(0, start)} \\${title.slice(start + 1)}`, {});
}
