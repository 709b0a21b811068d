export { judgeChain } from "./chain.js";
export { type Activity, advance, type Clock, expiryOf } from "./clock.js";
export { type Failure, failedOutcome, type Outcome, proseOutcome, returnOutcome } from "./outcome.js";
export { receiptOf, type Work, warningsOf } from "./receipt.js";
export { newDelegation, Registry } from "./registry.js";
export { checkReturn, repairRequest, returnInstructions, type SubagentReturn } from "./returns/index.js";
export { inTreeOrder, statusOf, timeLeft, treeLines } from "./tree.js";
