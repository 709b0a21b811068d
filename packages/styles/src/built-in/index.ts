import { type StyleFile, styleOf } from "../parse.js";
import plain from "./default.md";
import governance from "./governance.md";
import learning from "./learning.md";
import terse from "./terse.md";
import verbose from "./verbose.md";

/** Their front matter holds only `key: text` lines, so that a project with no style files loads no YAML parser. */
export function builtInStyles(): StyleFile[] {
  return Object.entries({ default: plain, governance, verbose, terse, learning }).map(([name, text]) => {
    const [, header = "", ...body] = text.split(/^---$/m);
    const data = Object.fromEntries([...header.matchAll(/^([\w-]+): (.*)/gm)].map(([, key, value]) => [key, value]));
    return styleOf({ data, body: body.join("---") }, name, { source: "built-in" }, (problem) => {
      throw new Error(`The built-in style ${name} is faulty: ${problem}`);
    });
  });
}
