import type { Project } from "./project.js";
import type { Session as ProjectSession } from "./session.js";

export { hostVersion, readArguments, wholeNumber } from "./arguments.js";
export { bundleFolder } from "./bundle.js";
export type { HostVersion } from "./driver.js";
export { PATCH_MODEL } from "./home.js";
export { type Host, type ProjectOptions, startHost } from "./host.js";
export { prefixBreaks } from "./prefix.js";
export { exitOnSignals } from "./processes.js";
export type { Project } from "./project.js";
export {
  bash,
  call,
  EMPTY_SUMMARY,
  edit,
  hang,
  httpError,
  mcp,
  overflow,
  parallel,
  patch,
  type Reply,
  read,
  returns,
  type Script,
  task,
  write,
  writesArtifact,
} from "./replies.js";
export { block, count, type ModelRequest, prunedId } from "./request.js";
export type { Turn } from "./turn.js";
export { until } from "./until.js";
export { useHost } from "./use-host.js";

export type Session = ProjectSession<Project>;
