import { type Anchor, escapeMarkers, excerpt, Refusal } from "@idumb/core";
import { type Call, ignoresCase, type Place, type Written } from "./call.js";
import { deniesCommand, pathMatcher } from "./deny-patterns.js";

/** Enforces the deny patterns of the user's anchors, for every agent. */
export function judgeRules({ command = "", acts }: Call, rules: readonly Anchor[], place: Place): Refusal | undefined {
  if (rules.length === 0) return undefined;
  // The shell runs the lines before a syntax error, so their plain text is all there is to go by.
  const isUnreadable = acts.some(({ kind, isGuessed }) => kind === "unreadable" && !isGuessed);
  const pieces = isUnreadable ? command.split(/[\n;&|()]+/).map((piece) => piece.trim()) : [];
  const forms = { simple: [...acts.flatMap((act) => act.spellings), ...pieces], whole: command };
  const paths = acts.flatMap(({ writes }) => writes.flatMap((path) => namesOf(path, rules)));

  // Where a program's name has no case, the steps spell it in small letters. Its arguments keep theirs.
  const foldsNames = ignoresCase(place) || acts.some(({ isGuessed }) => isGuessed);
  const isBroken = (glob: string): boolean =>
    deniesCommand(glob, forms) || (foldsNames && deniesCommand(withSmallName(glob), forms));

  for (const rule of rules) {
    const { denyCommands = [], denyPaths = [] } = rule;

    const commandGlob = command ? denyCommands.find(isBroken) : undefined;
    if (commandGlob !== undefined) return refuse(rule, `This command matches "${commandGlob}"`);

    if (paths.length === 0) continue;
    for (const glob of denyPaths) {
      const path = paths.find(pathMatcher(glob, place));
      if (path !== undefined) return refuse(rule, `Writing ${excerpt(path, 200)} matches "${glob}"`);
    }
  }
  return undefined;
}

function withSmallName(glob: string): string {
  return glob.replace(/\S+/, (name) => name.toLowerCase());
}

function namesOf({ name, real, contents }: Written, rules: readonly Anchor[]): string[] {
  const inner = contents && rules.some((rule) => rule.denyPaths?.length) ? contents() : [];
  return [name, ...(real === name ? [] : [real]), ...inner];
}

function refuse({ id, content }: Anchor, match: string): Refusal {
  return new Refusal(
    "ANCHOR_DENIED",
    escapeMarkers(`${match}, which the user's rule forbids: "${content}"`),
    `Go on without it. If it is needed, ask the user to do it, or to run /idumb:anchor remove ${id}.`,
  );
}
