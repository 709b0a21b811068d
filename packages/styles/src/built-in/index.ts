import { parseStyle, type StyleFile } from "../parse.js";
import plain from "./default.md";
import governance from "./governance.md";
import learning from "./learning.md";
import terse from "./terse.md";
import verbose from "./verbose.md";

export function builtInStyles(): StyleFile[] {
  return Object.entries({ default: plain, governance, verbose, terse, learning }).map(([name, text]) =>
    parseStyle(text, name, { source: "built-in" }, (problem) => {
      throw new Error(`The built-in style ${name} is faulty: ${problem}`);
    }),
  );
}
