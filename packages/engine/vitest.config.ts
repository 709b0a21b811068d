export { fromSource as default } from "../../config/vitest.js";
