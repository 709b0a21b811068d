export type { ConversationItem } from "./item.js";
export { planCuts } from "./plan.js";
export { applyCuts } from "./spans.js";
