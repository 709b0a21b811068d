import picomatch from "picomatch";
import { memoized } from "../rules/memo.js";
import { pathsFor } from "../shell/index.js";
import { ignoresCase, nameOf, type Place } from "./call.js";
import { matchesCommand } from "./wildcard.js";

/** A command line, in each form that a pattern may be meant for. */
export interface CommandForms {
  /** Its simple commands. */
  simple: readonly string[];
  whole: string;
}

/** A glob with a pipe or a redirection is also held to each pipeline, and one with `&` or `;` to the whole line. */
export function deniesCommand(glob: string, { simple, whole }: CommandForms): boolean {
  const isCompound = /[|>&;]/.test(glob);
  if (!isCompound) return matchesCommand(simple, glob);

  const pipelines = /[&;]/.test(glob) ? [whole] : whole.split(/&&|\|\||[;\n()]/);
  return matchesCommand([...simple, ...pipelines.map(spaced)], spaced(glob));
}

function spaced(command: string): string {
  return command.replace(/[|>]+/g, " $& ").replace(/\s+/g, " ").trim();
}

type PathMatcher = (path: string) => boolean;

const matchersAt = memoized((_place): Map<string, PathMatcher> => new Map());
const matchersOf = new WeakMap<Place, Map<string, PathMatcher>>();

/** Globs read as in `.gitignore`: a folder covers its contents, and a name with no slash matches at any depth. */
export function pathMatcher(written: string, place: Place): PathMatcher {
  // Compiling a glob costs far more than matching it, and each call has a new `place` for the same project.
  const matchers = matchersOf.get(place) ?? matchersAt(JSON.stringify([place.root, place.home, place.ignoresCase]));
  matchersOf.set(place, matchers);

  const matcher = matchers.get(written) ?? compilePath(written, place);
  matchers.set(written, matcher);
  return matcher;
}

function compilePath(written: string, place: Place): PathMatcher {
  const { isAbsolute, sep } = pathsFor(place.root);
  const nocase = ignoresCase(place);
  const folded = (text: string): string => (nocase ? text.toLowerCase() : text);

  const glob = written
    .trim()
    .replace(/\\(?![[\]()*?{}])/g, "/")
    .replace(/^~(?=\/)/, () => place.home.replaceAll(sep, "/"))
    .replace(/(?<=.)\/+$/, "");
  const local = glob.includes("/") ? glob.replace(/^\.?\//, "") : `**/${glob}`;

  const forms = [local, ...(isAbsolute(glob) ? [nameOf(glob, place)] : [])].filter(Boolean);
  const withContents = forms.flatMap((form) => [form, `${form}/**`]);
  if (withContents.length === 0) return () => false;
  const matches = picomatch(withContents, { dot: true, nonegate: true, nocase });

  // Routes such as `app/(shop)/[id]` are names, though they look like patterns.
  const literal = `${local.replace(/\/\*\*$/, "")}/`;

  return (path) => {
    if (isAbsolute(path) && !isAbsolute(glob)) return false;
    return folded(`${path}/`).startsWith(folded(literal)) || matches(path);
  };
}
