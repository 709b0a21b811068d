export { analyzeShell, rehearseShell } from "./analyze.js";
export { isWindowsFolder, pathsFor, windowsPath } from "./system.js";
export type { ShellAnalysis, ShellPlace, Step, Target } from "./types.js";
