export { pastedSpans, proseOf } from "./prose.js";
export { recallWords } from "./recall.js";
export { sentencesOf } from "./sentences.js";
