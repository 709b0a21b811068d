import { closeSync, type Dirent, lstatSync, openSync, readdirSync, readSync, type Stats } from "node:fs";

/** Undefined if nothing can be seen there. A link is not followed. */
export function statsAt(path: string): Stats | undefined {
  try {
    return lstatSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** A folder that cannot be read cannot be emptied either, so it counts as empty. */
export function entriesIn(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}

/** How compiled programs start: ELF, Mach-O, and a universal Mach-O. */
const PROGRAM_STARTS = ["7f454c46", "cffaedfe", "cafebabe"];

export function isCompiledProgram(path: string): boolean {
  if (!statsAt(path)?.isFile()) return false;

  const start = Buffer.alloc(4);
  try {
    const descriptor = openSync(path, "r");
    readSync(descriptor, start);
    closeSync(descriptor);
  } catch {
    return false;
  }
  return PROGRAM_STARTS.includes(start.toString("hex"));
}
