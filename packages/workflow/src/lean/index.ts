export { newSorries } from "./compare.js";
export { committedSorries, findSorries, isLeanProject } from "./project.js";
