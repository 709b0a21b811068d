export { library as default } from "../../config/tsup.js";
