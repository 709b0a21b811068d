export { Instructions } from "./contradiction/index.js";
export { type Call, type Place, readCall } from "./gate/call.js";
export { sweeps } from "./gate/git-sweeps.js";
export { judgeCall, type Situation } from "./gate/judge.js";
export { type Actor, type Grant, limitersOf, roleOf } from "./gate/roles.js";
export { matchesWildcard } from "./gate/wildcard.js";
export { applyCuts, type Item, planPruning } from "./pruning/index.js";
export { analyzeShell, type ShellAnalysis, type Step } from "./shell/index.js";
export { CallWatch, type Finding, noteFor, overloadOf, pathsIn, type SeenCall, scoreOf } from "./signals/index.js";
