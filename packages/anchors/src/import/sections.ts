/** Tells a section about all work from one about a part of the project, whose checks are not due for every commit. */

import { anyOf, pattern } from "./sentences.js";

/** The parts of projects have any name, so it is the headings about all work that are listed. */
const ALL_WORK = pattern`\b${anyOf(`
  commit git push pull prs?\\b branch version-control source-control submi contribut review merg ci\\b hook
  test lint format check verif valid quality build compil typ(?:e|ing) style cod(?:e|ing) security hygiene gate done\\b
  command script tool dev work process procedure setup set-up environment loop task step run usage started quick
  rule guid convention standard practice polic principle instruction requir expect constraint boundar agreement etiquette
  general global common core key essential important critical mandatory must always never do\\b don before after finish complet
  note tip thing concern gotcha pitfall remind remember summary overview misc other prefer behavio operat non-negotiable making chang(?:es|ing)
  agent assistant claude codex copilot ai\\b llm project repo`)}`;
const FOLDER = /`[^`/]*\/|\b(?:apps|packages|crates|services|libs|src)\/|\w\/(?:[ )]|$)/;
const PART = /\b(?:front-?end|back-?end|migrations?|translations?)\b/;

/** The label of one kind of work, one part of a project or one of its languages. */
export const TASK = pattern`^(?:(?:adding|changing|updating|bumping|upgrading) \S|releas(?:e|es|ing)\b|(?!code |all |making )\S+ changes$
  |(?:\S+ )?(?:front-?end|back-?end|ios|android|mobile|docs|documentation|handbook|website)(?: \S+){0,2}$
  |${anyOf("web ui server client api python rust go java kotlin swift ruby php typescript javascript js ts node")}(?: code| files| side)?$)`;

export function isAboutPart(heading: string): boolean {
  const text = heading.slice(0, 200).toLowerCase();
  return text !== "" && (!ALL_WORK.test(text) || FOLDER.test(text) || PART.test(text));
}
