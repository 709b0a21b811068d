export { noteFor } from "./notes.js";
export { overloadOf } from "./overload.js";
export { pathsIn } from "./paths.js";
export { type Score, scoreOf } from "./score.js";
export type { CallResult, Finding, SeenCall } from "./types.js";
export { CallWatch } from "./watch.js";
