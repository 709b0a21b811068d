import { isAbsolute } from "node:path";
import picomatch from "picomatch";
import { nameOf, type Place } from "./call.js";
import { commandPattern, matchesWildcard } from "./wildcard.js";

/** A command line, in each form that a pattern may be meant for. */
export interface CommandForms {
  /** Its simple commands. */
  simple: readonly string[];
  whole: string;
}

export interface Denial<Subject> {
  glob: string;
  matches(subject: Subject): boolean;
}

/** Every write and command is held to every pattern, so a list is compiled once, and kept as long as its anchor. */
const commandLists = new WeakMap<readonly string[], Denial<CommandForms>[]>();
const pathLists = new WeakMap<readonly string[], { place: Place; denials: Denial<string>[] }>();

export function commandDenials(globs: readonly string[]): Denial<CommandForms>[] {
  let denials = commandLists.get(globs);
  if (!denials) {
    denials = globs.map((glob) => ({ glob, matches: commandMatcher(glob) }));
    commandLists.set(globs, denials);
  }
  return denials;
}

export function pathDenials(globs: readonly string[], place: Place): Denial<string>[] {
  let known = pathLists.get(globs);
  if (known?.place !== place) {
    known = { place, denials: globs.map((glob) => ({ glob, matches: pathMatcher(glob, place) })) };
    pathLists.set(globs, known);
  }
  return known.denials;
}

function commandMatcher(glob: string): (command: CommandForms) => boolean {
  const isCompound = /[|>&;]/.test(glob);
  const pattern = commandPattern(isCompound ? spaced(glob) : glob);
  const start = pattern.slice(0, pattern.search(/ ?[*?]/));
  const matches = (text: string): boolean => text.startsWith(start) && matchesWildcard(text, pattern);
  if (!isCompound) return ({ simple }) => simple.some(matches);
  const pipelinesOf = (line: string): string[] => (/[&;]/.test(glob) ? [line] : line.split(/&&|\|\||[;\n()]/));
  return ({ simple, whole }) => simple.some(matches) || pipelinesOf(whole).map(spaced).some(matches);
}

function spaced(command: string): string {
  return command.replace(/[|>]+/g, " $& ").replace(/\s+/g, " ").trim();
}

/** Globs read as in `.gitignore`: a folder covers its contents, and a name with no slash matches at any depth. */
function pathMatcher(written: string, place: Place): (path: string) => boolean {
  const glob = written
    .trim()
    .replace(/\\(?![[\]()*?{}])/g, "/")
    .replace(/^~(?=\/)/, () => place.home)
    .replace(/(?<=.)\/+$/, "");
  const local = glob.includes("/") ? glob.replace(/^\.?\//, "") : `**/${glob}`;
  const forms = [local, ...(isAbsolute(glob) ? [nameOf(glob, place)] : [])].filter(Boolean);
  // Routes such as `app/(shop)/[id]` are names, though they look like patterns.
  const literal = `${local.replace(/\/\*\*$/, "")}/`;
  // Most paths differ in their first folders, and need no regular expression.
  const folders = isAbsolute(glob) || glob.includes("|") ? "" : (/^(?:\w[\w.-]*\/)+/.exec(local)?.[0] ?? "");
  let matcher: picomatch.Matcher | undefined;
  return (path) => {
    if (!`${path}/`.startsWith(folders) || (isAbsolute(path) && !isAbsolute(glob))) return false;
    matcher ??= picomatch(
      forms.flatMap((form) => [form, `${form}/**`]),
      { dot: true, nonegate: true },
    );
    return `${path}/`.startsWith(literal) || matcher(path);
  };
}
