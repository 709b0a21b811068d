export { agentStyle } from "./agent-style.js";
export { checkCompliance, type Deviation, reminderFor } from "./compliance/index.js";
export { StyleLibrary } from "./library.js";
export { stylePrompt } from "./prompt.js";
export type { Style } from "./style.js";
