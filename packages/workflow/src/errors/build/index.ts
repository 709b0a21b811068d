export { detectBuild } from "./detect.js";
export { readBuildLog } from "./log.js";
export { runBuild } from "./run.js";
