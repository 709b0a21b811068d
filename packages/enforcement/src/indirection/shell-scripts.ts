import { dirname, resolve } from "node:path";
import type { Act } from "../gate/call.js";
import { options } from "../shell/rule.js";
import type { Launcher } from "./launch.js";

const SHELL = /^(ba|da|z|k)?sh$/;
const SHELL_SHEBANG = /^#!.{0,100}[/ ](ba|da|z|k)?sh\b/;

/** `sh x`, `sh < x` and `./x`, where x is a shell script of the project. */
export const shellScripts: Launcher = (act, files) => {
  const isShell = SHELL.test(act.words[0] ?? "");
  const { operands, has } = options(act.words.slice(1), "-o -O", true);
  if (isShell && has("-c -n")) return [];

  const written = isShell ? (operands[0] ?? act.inputFile) : programPathOf(act);
  const args = (isShell ? operands : act.words).slice(1);
  if (written === undefined) return [];

  const path = resolve(act.cwd, written);
  const text = files.holds(path) ? files.read(path) : undefined;
  if (text === undefined || text.includes("\0")) return [];

  // The system hands a file with no `#!` to the shell.
  if (!isShell && text.startsWith("#!") && !SHELL_SHEBANG.test(text)) return [];

  const name = files.nameOf(path);
  const stopsOnError = isShell ? has("-e") : /^#!.{0,100} -[a-z]{0,8}e/.test(text);

  // Comments would use up the parser's limit on size.
  const lines = text.split("\n").filter((line) => !line.trimStart().startsWith("#"));
  const code = [...(stopsOnError ? ["set -e"] : []), ...lines].join("\n");
  const names = [name, `./${name}`, path.slice(dirname(path).length + 1)];

  return [{ source: name, names, code, cwd: act.cwd, parameters: [path, ...args] }];
};

/** A step's words have only the program's base name. Its folder is in the spelling that was written. */
function programPathOf({ words, spellings }: Act): string | undefined {
  const ending = `/${words.join(" ")}`.toLowerCase();
  const written = spellings.findLast((spelling) => spelling.toLowerCase().endsWith(ending));

  return written?.slice(0, written.length - ending.length + 1 + (words[0]?.length ?? 0));
}
