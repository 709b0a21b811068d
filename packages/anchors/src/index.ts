export { type AnchorBlock, anchorBlock } from "./block.js";
export { AnchorBook } from "./book.js";
export { type AnchorChange, anchorChange, asSent } from "./changes.js";
export {
  checkpointOf,
  compactionBrief,
  type SessionSummary,
  type Standing,
  withCheckpoint,
  withoutEchoes,
} from "./compaction.js";
export {
  anchorOf,
  type Candidate,
  folderRuledBy,
  type Imported,
  importedRuleOf,
  isImported,
  isInstructionFile,
  type Offer,
  offersFor,
  type Reading,
} from "./import/offers.js";
export { type Advice, type Proposal, type ProposedRules, proposeRules } from "./import/propose.js";
export { exchangeImported } from "./import/store.js";
export { type Pin, type PinRequest, planPin } from "./pin.js";
export {
  type AnchorsByScope,
  inForce,
  isRecord,
  type Listed,
  type Scope,
  type Scoped,
  type Shelves,
  withStaleness,
} from "./scope.js";
export { pastedSpans, proseOf, recallWords, sentencesOf } from "./words/index.js";
