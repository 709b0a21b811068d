// The engine, and what an adapter gives it and gets from it.

export { mergeSharedFile, SHARED_FILES } from "@idumb/workflow";
// The actions that the CLI and the sidebar call directly.
export { anchorsInForce, confirmAnchor, countOf, removeAnchor } from "./actions/anchors.js";
export { listCheckpoints } from "./actions/checkpoints.js";
export type { Context, Delegate, JobRequest, Outcome } from "./actions/context.js";
export { importRules } from "./actions/import/import-rules.js";
export { delegationsOf } from "./actions/log/sessions.js";
export { clockTime, localTime } from "./actions/log/time.js";
export { type LastRefusal, lastRefusalInView } from "./actions/status/last-refusal.js";
export { currentStyleName, listStyles, setStyle } from "./actions/styles.js";
export { activeTask } from "./actions/tasks/board.js";
export { findAll } from "./actions/validate/checks.js";
// What an adapter registers with its host.
export { actorOf } from "./actors.js";
export {
  AGENTS,
  type AgentDefinition,
  agentsFor,
  COORDINATOR,
  COORDINATOR_ALIAS,
  promptOf,
} from "./agents/definitions.js";
export type { ToolCall, ToolResult } from "./calls/tool-call.js";
export { checkGroup } from "./commands/check.js";
export { commandGroups } from "./commands/index.js";
export { checkedValue } from "./commands/slash.js";
export { type Command, type Group, Input, type Option } from "./commands/spec.js";
export type { Message, Part } from "./conversation.js";
export { STOPPED_BY_USER } from "./delegation/ending.js";
export type { DelegationHandle } from "./delegation/index.js";
export { Engine } from "./engine.js";
export type { Decision } from "./entries/before-tool.js";
export type { AgentProfile, Agents, Host, JobOutcome, Severity, StoppedDelegation } from "./host.js";
export { isEnforcing } from "./level.js";
export { MEMORY_VERSION, type Memory, newMemory } from "./memory.js";
export { openProject, type Project } from "./project.js";
export type { Compaction, Request, RequestChanges, TypedMessage } from "./prompt/request.js";
export { lastReceiptInView } from "./receipts/store.js";
export { checkSentence, filesSentence, needsAttention } from "./receipts/wording.js";
export type { Outgoing } from "./secrets/masking.js";
export type { CallRef } from "./session-state.js";
export { TOOLS } from "./tools/index.js";
export type { Tool } from "./tools/tool.js";
