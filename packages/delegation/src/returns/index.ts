export { checkReturn } from "./check.js";
export { repairRequest, returnInstructions } from "./messages.js";
export type { SubagentReturn } from "./schema.js";
