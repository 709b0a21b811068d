export type { Format } from "./document.js";
export { FileLog } from "./file-log.js";
export { Journal } from "./journal.js";
export { stampOf } from "./stamp.js";
export { Storage } from "./storage.js";
export type { Store } from "./store.js";
