import { isAbsolute } from "node:path";
import { type Anchor, escapeMarkers, excerpt, Refusal } from "@idumb/core";
import picomatch from "picomatch";
import { type Call, nameOf, type Place, type Written } from "./call.js";
import { matchesCommand } from "./wildcard.js";

const MAX_MATCHERS = 5000;
const matchers = new Map<string, (path: string) => boolean>();

/** Enforces the deny patterns of the user's anchors, for every agent. */
export function judgeRules({ command = "", acts }: Call, rules: readonly Anchor[], place: Place): Refusal | undefined {
  if (rules.length === 0) return undefined;
  const spellings = acts.flatMap((act) => act.spellings);
  // The shell runs the lines before a syntax error, so their plain text is all there is to go by.
  const isUnreadable = acts.some(({ kind }) => kind === "unreadable");
  const pieces = isUnreadable ? command.split(/[\n;&|()]+/).map((piece) => piece.trim()) : [];
  const paths = acts.flatMap(({ writes }) => writes.flatMap((path) => namesOf(path, rules)));
  for (const rule of rules) {
    for (const glob of rule.denyCommands ?? []) {
      const isCompound = /[|>&;]/.test(glob);
      const pipelines = isCompound
        ? (/[&;]/.test(glob) ? [command] : command.split(/&&|\|\||[;\n()]/)).map(spaced)
        : [];
      if ([spellings, pieces, pipelines].some((texts) => matchesCommand(texts, isCompound ? spaced(glob) : glob))) {
        return refuse(rule, `This command matches "${glob}"`);
      }
    }
    for (const glob of rule.denyPaths ?? []) {
      const path = paths.find(matcherOf(glob, place));
      if (path !== undefined) return refuse(rule, `Writing ${excerpt(path, 200)} matches "${glob}"`);
    }
  }
  return undefined;
}

function spaced(command: string): string {
  return command.replace(/[|>]+/g, " $& ").replace(/\s+/g, " ").trim();
}

function namesOf({ name, real, contents }: Written, rules: readonly Anchor[]): string[] {
  return [name, real, ...((rules.some((rule) => rule.denyPaths?.length) && contents?.()) || [])];
}

/** Globs read as in `.gitignore`: a folder covers its contents, and a name with no slash matches at any depth. */
function matcherOf(written: string, place: Place): (path: string) => boolean {
  const key = `${place.root}\0${written}`;
  let matcher = matchers.get(key);
  if (!matcher) {
    const glob = written
      .trim()
      .replace(/\\(?![[\]()*?{}])/g, "/")
      .replace(/^~(?=\/)/, place.home)
      .replace(/(?<=.)\/+$/, "");
    const local = glob.includes("/") ? glob.replace(/^\.?\//, "") : `**/${glob}`;
    const forms = [local, ...(isAbsolute(glob) ? [nameOf(glob, place)] : [])].filter(Boolean);
    const matches = picomatch(
      forms.flatMap((form) => [form, `${form}/**`]),
      { dot: true, nonegate: true },
    );
    // Routes such as `app/(shop)/[id]` are names, though they look like patterns.
    const isLiteral = (path: string): boolean => `${path}/`.startsWith(`${local.replace(/\/\*\*$/, "")}/`);
    matcher = (path) => (isAbsolute(path) && !isAbsolute(glob) ? false : isLiteral(path) || matches(path));
    if (matchers.size >= MAX_MATCHERS) matchers.clear();
    matchers.set(key, matcher);
  }
  return matcher;
}

function refuse({ id, content }: Anchor, match: string): Refusal {
  return new Refusal(
    "ANCHOR_DENIED",
    escapeMarkers(`${match}, which the user's rule forbids: "${content}"`),
    `Go on without it. If it is needed, ask the user to do it, or to run /idumb:anchor remove ${id}.`,
  );
}
