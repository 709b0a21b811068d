import { expect, test } from "vitest";
import { hostShell } from "./shell.js";

const UNIX = ["/bin/bash", "/bin/zsh", "/bin/dash", "/bin/fish", "/bin/nu", "/bin/tcsh", "/bin/pwsh", "/bin/zsh-5.9"];
const GIT = ["C:\\Git\\cmd\\git.exe", "C:\\Git\\bin\\bash.exe"];
const WINDOWS = ["C:\\Win\\powershell.exe", "C:\\Win\\cmd.exe", ...GIT];

test.each([
  ["linux", undefined, undefined, UNIX, "posix"],
  ["linux", undefined, "/bin/zsh", UNIX, "zsh"],
  ["linux", undefined, "/bin/zsh-5.9", UNIX, "zsh"],
  ["linux", "dash", "/bin/zsh", UNIX, "posix"],
  ["linux", "pwsh", "/bin/zsh", UNIX, "powershell"],
  ["linux", undefined, "/bin/tcsh", UNIX, "other"],
  ["linux", undefined, "/bin/fish", UNIX, "posix"],
  ["linux", "nu", "/bin/zsh", UNIX, "posix"],
  ["linux", "/gone/pwsh", "/bin/zsh", UNIX, "posix"],
  ["darwin", undefined, undefined, UNIX, "zsh"],
  ["darwin", undefined, "/bin/fish", UNIX, "zsh"],
  ["darwin", undefined, "/bin/bash", UNIX, "posix"],
  ["win32", undefined, undefined, WINDOWS, "powershell"],
  ["win32", undefined, "/usr/bin/bash", WINDOWS, "posix"],
  ["win32", undefined, "/usr/bin/bash", ["C:\\Win\\powershell.exe"], "powershell"],
  ["win32", "C:\\Git\\bin\\bash.exe", undefined, WINDOWS, "posix"],
  ["win32", "cmd.exe", "/usr/bin/bash", WINDOWS, "cmd"],
  ["win32", undefined, undefined, GIT, "posix"],
  ["win32", undefined, undefined, [], "cmd"],
])("on %s, with the setting %s and SHELL %s, among %j, the host runs %s", (platform, setting, SHELL, files, shell) => {
  const PATH = platform === "win32" ? "C:\\Win;C:\\Git\\cmd" : "/bin";

  expect(hostShell(setting, { platform, env: { SHELL, PATH }, exists: (path) => files.includes(path) })).toBe(shell);
});
