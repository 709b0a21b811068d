export { type CallHistory, judgeRepetition, newCallHistory, noteCall, noteLoopRefusal, noteResult } from "./history.js";
export { noteFor } from "./notes.js";
export { overloadOf } from "./overload.js";
export { pathsIn } from "./paths.js";
export { type Score, scoreOf } from "./score.js";
export type { CallResult, Finding, WatchedCall } from "./types.js";
