export { commitPaths } from "./commit.js";
export { TaskLedger } from "./ledger.js";
