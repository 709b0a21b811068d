export type { Context, Outcome } from "./actions/context.js";
export { GROUPS } from "./commands/index.js";
export { checkedValue } from "./commands/slash.js";
export { type Command, type Group, Input, type Option } from "./commands/spec.js";
export { server } from "./server.js";
