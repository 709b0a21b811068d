export { checkCompliance, type Deviation } from "./check.js";
export { reminderFor } from "./reminder.js";
