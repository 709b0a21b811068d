import { posix } from "node:path";
import type { Act, Call, Written } from "../gate/call.js";
import { outputOf } from "../shell/output.js";

const REDIRECTION = /^(?:&?>[|!]?|(&?>>)) /;

/** Text that a command line spells out, and the file that it goes into. */
export interface ShownWrite {
  file: Written;
  text: string;
  isAppended: boolean;
}

/** What `echo`, `printf`, `tee` and here-documents write, in order. */
export function shownWrites({ acts, command = "" }: Call): ShownWrite[] {
  return acts.flatMap((act, position) => {
    const isTee = act.words[0] === "tee";
    const redirection = act.words.length === 0 ? REDIRECTION.exec(act.spellings[0] ?? "") : null;
    if (!isTee && !redirection) return [];

    // The step of a redirection comes before that of its program.
    const printer = isTee ? act : acts.find(({ words }, later) => later > position && words.length > 0);
    const printed = printer && outputOf(printer);
    if (printed === undefined) return [];

    const text = withoutSubstitutions(printed, acts.slice(0, position));
    const isAppended = isTee ? act.words.some((word) => /^(-[a-z]*a|--append)/.test(word)) : Boolean(redirection?.[1]);
    const files = act.writes.filter((file) => isTee || takesOutput(command, file));

    return files.map((file) => ({ file, text, isAppended }));
  });
}

/** A line with `$(grep x a)` in it will hold what that prints, and not these words. */
function withoutSubstitutions(text: string, earlier: readonly Act[]): string {
  const programs = new Set(earlier.map(({ words: [program] }) => program));
  const isKnown = (line: string): boolean =>
    [...line.matchAll(/(?:\$\(|`) ?([\w.-]+)/g)].every(([, program]) => !programs.has(program));

  return text.split("\n").filter(isKnown).join("\n");
}

/** Not so in `a 2> file`, nor in `> file; a`, though their steps are those of `a > file`. */
function takesOutput(command: string, { name }: Written): boolean {
  const others = command.matchAll(/(?:^|[;\n]|&&| [2-9]) ?>>? ?([^\s;&|>]+)/g);

  return [...others].every(([, target = ""]) => !target.includes(posix.basename(name)));
}
