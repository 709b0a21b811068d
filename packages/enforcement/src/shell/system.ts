import { posix, win32 } from "node:path";

const DRIVE_OR_SHARE = /^([a-z]:[\\/]|[\\/]{2}[^\\/])/i;

/** How the machine that runs a command reads names. */
export interface System {
  isWindows: boolean;
  ignoresCase: boolean;
}

/** Whether a real, absolute folder is one of Windows. Going by the folder lets tests use those paths on any system. */
export function isWindowsFolder(folder: string): boolean {
  return DRIVE_OR_SHARE.test(folder) && !folder.startsWith("//");
}

/** The path functions of the system that a real, absolute folder lies on. */
export function pathsFor(folder: string): typeof posix {
  return isWindowsFolder(folder) ? win32 : posix;
}

/**
 * The one spelling of a Windows path: absolute, with `/` between its parts, and no `..`, which Windows resolves by text.
 * Undefined for a relative path when `cwd` is not known.
 */
export function windowsPath(written: string, cwd: string | undefined): string | undefined {
  const path = written
    .replaceAll("\\", "/")
    .replace(/^\/\/[?.]\/UNC\//i, "//")
    .replace(/^\/\/[?.]\/(?=[a-z]:)/i, "")
    // Git Bash, Cygwin and WSL each show a drive as a folder.
    .replace(/^(?:\/cygdrive|\/mnt)?\/([a-z]):?(?:\/|$)/i, "$1:/");
  if (cwd === undefined && !DRIVE_OR_SHARE.test(path)) return undefined;

  const resolved = win32.resolve(cwd ?? path, path);
  const { root } = win32.parse(resolved);
  const names = resolved.slice(root.length).split("\\").map(withoutSuffix);

  const start = root.replace(/^[a-z]:/, (drive) => drive.toUpperCase()).replaceAll("\\", "/");
  return start + names.join("/");
}

/** Windows drops the dots and spaces that end a name, and `name:stream` is a part of the file `name`. */
function withoutSuffix(name: string): string {
  const [file = ""] = name.split(":", 1);
  return file.replace(/(?<=[^. ])[. ]+$/, "");
}

/** The name by which the table knows a program: `C:\Git\git.exe` is `git`. */
export function programName(program: string, { isWindows, ignoresCase }: System): string {
  const file = program.split(isWindows ? /[\\/]/ : "/").at(-1) ?? "";

  // WSL runs these too, so they are not for Windows alone.
  const name = file.replace(/\.(exe|cmd|bat)$/i, "");
  return ignoresCase || name !== file ? name.toLowerCase() : name;
}
