export { commitPaths } from "./commit.js";
export { type LedgerNotes, TaskLedger } from "./ledger.js";
