import { type AnchoredRule, excerpt, type Refusal, type ToolUse } from "@idumb/core";
import { type Act, type Call, ignoresCase, type Place } from "../../gate/call.js";
import { expandGlob } from "../../gate/disk.js";
import type { Situation } from "../../gate/judge.js";
import { pathsFor } from "../../shell/index.js";
import { exceptsAct } from "../matching.js";
import { ruleRefusal } from "../refusal.js";
import { withTemplateSteps } from "../templates.js";
import { pathsInCode } from "./inline-code.js";
import { kindOf, type PrivateFile, privateFile, readRulesOf } from "./private-files.js";
import { readingOf } from "./readers.js";

/** Past this many paths in one step, the rest are not looked at. */
const MAX_PATHS = 1000;
/** The input of `$(<file)`, of a loop or of a group belongs to no one program, so no step has it. */
const BARE_READ = /(?:\$\(|[;\n][ \t]*(?:done|\}))[ \t]*<[ \t]*["']?([^\s"'()<;&|]+)/g;

const NEXT = "Go on without its contents. If you need something from it, ask the user.";

/** Refuses a read, by tool or by shell, of a file that a rule keeps private. */
export function judgeReads(use: ToolUse, call: Call | undefined, situation: Situation): Refusal | undefined {
  if (use.kind !== "read" && use.kind !== "shell") return undefined;

  const { place, branch } = situation;
  const rules = readRulesOf(situation.rules, branch);
  if (rules.length === 0) return undefined;

  const [found] = privateReads(use, call, rules, place);
  return found && ruleRefusal(found.rule, `Reading ${excerpt(found.name, 200)} matches "${found.glob}"`, NEXT);
}

function privateReads(use: ToolUse, call: Call | undefined, rules: AnchoredRule[], place: Place): PrivateFile[] {
  const among = (paths: string[]): PrivateFile[] => paths.flatMap((path) => privateFile(path, rules, place) ?? []);

  // The read tool lists a folder's names.
  if (use.kind === "read") return among(use.paths.filter((path) => kindOf(path) !== "folder"));
  if (use.kind !== "shell") return [];

  const { resolve } = pathsFor(place.root);
  const acts = (call?.acts ?? []).flatMap((act) => withTemplateSteps(act, place));

  // In a here-document the same text is only being written.
  const bare = [...use.command.matchAll(BARE_READ)]
    .slice(0, MAX_PATHS)
    .filter(([text]) => !acts.some(({ input }) => input?.includes(text)))
    .map(([, path = ""]) => resolve(acts.at(-1)?.cwd ?? use.cwd, path));

  return [...among(bare), ...acts.flatMap((act) => readsOfAct(act, rules, place))];
}

function readsOfAct(act: Act, all: AnchoredRule[], place: Place): PrivateFile[] {
  const { resolve } = pathsFor(place.root);
  const absolute = (path: string): string => resolve(act.cwd ?? place.cwd, path);

  const rules = all.filter((rule) => !exceptsAct(rule, act, place));
  const among = (paths: string[]): PrivateFile[] =>
    paths.slice(0, MAX_PATHS).flatMap((path) => privateFile(path, rules, place) ?? []);

  const { paths, fromRoot = [], isSearch } = readingOf(act);
  const named = paths.slice(0, MAX_PATHS).flatMap((path) => {
    if (!/[*?[]/.test(path) || kindOf(absolute(path))) return among([absolute(path)]);

    const matches = expandGlob(absolute(path), { nocase: ignoresCase(place) });
    const found = among(matches);
    return isSearch && found.length < matches.length ? [] : found;
  });

  // Most strings of a program are no paths, and a word such as "secrets" may be a folder's name by chance.
  const inCode = pathsInCode(act).filter((text) => {
    const kind = kindOf(absolute(text));
    return kind ? kind === "file" : /^[\w./-]*[./][\w.-]+$/.test(text);
  });

  return [
    ...named,
    ...among(fromRoot.map((path) => resolve(place.root, path)).filter((path) => kindOf(path) !== "folder")),
    ...among([...inCode.map(absolute), ...(act.inputFile ? [act.inputFile] : [])]),
  ];
}
