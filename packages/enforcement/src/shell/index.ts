export { analyzeShell } from "./analyze.js";
export type { ShellAnalysis, Step, Target } from "./types.js";
