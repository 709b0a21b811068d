import { errnoOf, IdumbError, messageOf } from "../errors.js";

const READ_ONLY = "permission is denied. Check that the folder is not read-only and that you own it";

const CAUSES: Record<string, string> = {
  EACCES: READ_ONLY,
  EPERM: READ_ONLY,
  EROFS: "the file system is read-only. Work in a writable copy of the project",
  ENOSPC: "the disk is full. Free some space and try again",
  EDQUOT: "the disk quota is used up. Free some space and try again",
  EISDIR: "it is a folder, not a file. Move it away",
  ENOTDIR: "a file stands where a folder belongs. Move it away",
  EEXIST: "a file stands where a folder belongs. Move it away",
};

/** Turns a failed system call into one message with the path, the cause and the remedy. */
export function failure(action: "read" | "write", path: string, error: unknown): IdumbError {
  if (error instanceof IdumbError) return error;
  const code = errnoOf(error);
  const known = code && CAUSES[code];
  const cause = known ? `${known} (${code})` : messageOf(error);
  return new IdumbError("storage", `Cannot ${action} ${path}: ${cause}.`, { cause: error });
}

/** Runs filesystem steps whose failure means that `path` cannot be written. */
export async function writing<R>(path: string, steps: () => Promise<R>): Promise<R> {
  try {
    return await steps();
  } catch (error) {
    throw failure("write", path, error);
  }
}

export function isAbsent(error: unknown): boolean {
  const code = errnoOf(error);
  return code === "ENOENT" || code === "ENOTDIR";
}

/** A `catch` handler for calls on something that may not exist. */
export function ifAbsent(error: unknown): undefined {
  if (!isAbsent(error)) throw error;
  return undefined;
}

/** A `catch` handler for tidying that must not hide the outcome of the real work. */
export function ignore(): undefined {
  return undefined;
}
