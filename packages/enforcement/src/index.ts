export { type Call, type Place, readCall } from "./gate/call.js";
export { judgeCall, type Situation } from "./gate/judge.js";
export { type Actor, type Grant, limitersOf, roleOf } from "./gate/roles.js";
export { matchesWildcard } from "./gate/wildcard.js";
export { analyzeShell, type ShellAnalysis, type Step } from "./shell/index.js";
