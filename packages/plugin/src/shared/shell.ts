import { existsSync } from "node:fs";
import { posix, win32 } from "node:path";
import type { Shell, ToolUse } from "@idumb/core";

/** What the choice of a shell depends on. */
export interface Machine {
  platform: NodeJS.Platform;
  env: NodeJS.ProcessEnv;
  exists(path: string): boolean;
}

const THIS_MACHINE: Machine = { platform: process.platform, env: process.env, exists: existsSync };

/** OpenCode runs no agent's command with these, and takes the system's default in their place. */
const PASSED_OVER = ["fish", "nu"];
const POSIX_SHELLS = ["bash", "sh", "dash", "ash", "ksh", "mksh"];

/** Adds the shell to a call that runs a command. The host's setting is read for no other call. */
export function withShell(use: ToolUse, readSetting: () => unknown): ToolUse {
  return use.kind === "shell" ? { ...use, shell: hostShell(readSetting()) } : use;
}

/** The shell in which either OpenCode runs an agent's command: its `shell` setting, else `SHELL`, else a default. */
export function hostShell(setting: unknown, machine: Machine = THIS_MACHINE): Shell {
  const chosen = (typeof setting === "string" && setting) || machine.env.SHELL || "";
  const name = machine.platform === "win32" ? win32.parse(chosen).name : posix.basename(chosen);

  const isUsed = name !== "" && !PASSED_OVER.includes(name.toLowerCase()) && isInstalled(chosen, machine);
  return isUsed ? shellNamed(name.toLowerCase()) : defaultShell(machine);
}

function shellNamed(name: string): Shell {
  // A name can end in a version, as `zsh-5.9` does.
  const [family = ""] = name.split(/[-.\d]/, 1);

  if (POSIX_SHELLS.includes(family)) return "posix";
  if (family === "pwsh" || family === "powershell") return "powershell";
  return family === "zsh" || family === "cmd" ? family : "other";
}

function defaultShell(machine: Machine): Shell {
  if (machine.platform === "darwin") return "zsh";
  if (machine.platform !== "win32") return "posix";

  if (isInstalled("pwsh", machine) || isInstalled("powershell", machine)) return "powershell";
  return hasGitBash(machine) ? "posix" : "cmd";
}

function isInstalled(program: string, machine: Machine): boolean {
  if (machine.platform !== "win32") {
    return program.includes("/") ? machine.exists(program) : findOnPath(program, machine) !== undefined;
  }

  // Git Bash sets SHELL to /usr/bin/bash, which only it can find.
  if (/^(\/.*\/)?bash(\.exe)?$/i.test(program) && hasGitBash(machine)) return true;

  const path = program.replace(/^\/([a-z])\//i, "$1:/");
  return win32.isAbsolute(path) ? machine.exists(path) : findOnPath(path, machine) !== undefined;
}

function hasGitBash(machine: Machine): boolean {
  const git = findOnPath("git", machine);
  return git !== undefined && machine.exists(win32.join(git, "../../bin/bash.exe"));
}

function findOnPath(program: string, { platform, env, exists }: Machine): string | undefined {
  const { delimiter, join } = platform === "win32" ? win32 : posix;
  const file = platform === "win32" ? program.replace(/(\.exe)?$/i, ".exe") : program;

  const folders = (env.PATH ?? "").split(delimiter).filter(Boolean);
  return folders.map((folder) => join(folder, file)).find((path) => exists(path));
}
