export { analyzeShell } from "./analyze.js";
export { isWindowsFolder, pathsFor, windowsPath } from "./system.js";
export type { ShellAnalysis, Step, Target } from "./types.js";
