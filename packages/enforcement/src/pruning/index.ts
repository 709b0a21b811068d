export type { Item } from "./item.js";
export { planPruning } from "./plan.js";
export { applyCuts } from "./spans.js";
