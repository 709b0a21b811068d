export { analyzeShell } from "./analyze.js";
export type { Effect, ShellAnalysis, ShellPlace, Step, Target } from "./types.js";
