import { existsSync } from "node:fs";
import { excerpt, Refusal } from "@idumb/core";
import { pathsFor } from "../shell/index.js";
import { type Act, type Call, nameOf, type Place, type Written } from "./call.js";
import { sweeps, type Uncommitted } from "./git-sweeps.js";
import { canUse, isRestricted, type Means, REPORT } from "./next-steps.js";
import { cliAlternative, isCliRead } from "./own-cli.js";

const STYLE_FILE = /^\.idumb\/brain\/styles\/[^/]+\.md$/;
const FOLDER_IN_CODE = /((^|[^\w.-])\.idumb|(\.config|XDG_CONFIG_HOME)\W{1,8}idumb)(?![\w.-])/i;
const FOLDER_IN_PATH = /((^|[\\/])\.|(\.config|XDG_CONFIG_HOME)\}?[\\/])idumb([\\/]|$)/i;
const HOST_PROGRAM = /^(opencode(-ai|2)?|cli)(@.*)?$/;
const SLASH_COMMAND = /^(--command=|\/)?idumb:/;
const PIN_OR_ASK =
  "Leave it as it is, and only read it. Pin with the idumb_anchor tool, and ask the user to change settings.";
const LEAVE = "Leave it as it is, and say in your answer what the user should change.";

export interface Protection {
  place: Place;
  /** The host will ask the user before this agent edits a style file. */
  promptsForStyles: boolean;
  hasAnchors: boolean;
  /** Needed only for a git command that `sweeps`. */
  uncommitted?: Uncommitted | undefined;
}

/** The style file that a call writes, if any, relative to the project's root. */
export function editsStyleFile({ acts }: Call): string | undefined {
  return acts.flatMap(({ writes }) => writes).find(({ real }) => STYLE_FILE.test(real))?.real;
}

/** Keeps agents from switching iDumb off through its files or its CLI. */
export function judgeProtection(act: Act, situation: Protection & Means): Refusal | undefined {
  const { place, promptsForStyles, hasAnchors, uncommitted } = situation;
  const instead = canUse("idumb_anchor", situation) ? PIN_OR_ASK : LEAVE;

  const [program, ...args] = act.words;
  if (program === "idumb" && !isCliRead(args)) {
    const reason = `\`${excerpt(act.words.join(" "), 120)}\` changes iDumb's state, and the CLI speaks for the user.`;
    return new Refusal("PROTECTED_FILE", reason, cliAlternative(args, situation));
  }
  if (act.effect === "reads") return undefined;

  if (HOST_PROGRAM.test(program ?? "") && args.some((arg) => SLASH_COMMAND.test(arg))) {
    return refuse("This would type one of iDumb's commands into another OpenCode", "Ask the user to run it.");
  }

  const isApprovable = ({ name, real, isSeenByHost }: Written): boolean =>
    promptsForStyles && isSeenByHost && name === real && STYLE_FILE.test(real);
  const isStyleFolder = ({ real }: Written): boolean => program === "mkdir" && real === ".idumb/brain/styles";
  const hit = act.writes.find((path) => isProtected(path, place) && !isApprovable(path) && !isStyleFolder(path));
  if (hit) {
    const next =
      STYLE_FILE.test(hit.real) && promptsForStyles && !isRestricted(situation)
        ? "Edit it with a tool for editing files; the user will be asked."
        : instead;
    return refuse(`Writing ${excerpt(hit.real, 200)} would change iDumb's own files`, next);
  }
  if (act.kind === "inline" && act.words.some((word) => FOLDER_IN_CODE.test(word))) {
    return refuse("This inline code names iDumb's folder, and could change iDumb's own files", instead);
  }
  const isPath = (word: string): boolean => FOLDER_IN_PATH.test(word) && !/\s|^-/.test(word);
  if (
    act.effect === "writes" &&
    act.writes.length === 0 &&
    program !== "git" &&
    args.some(isPath) &&
    act.hasHiddenTargets
  ) {
    return refuse(`${program} is given a path in iDumb's folder, and could change iDumb's own files`, instead);
  }
  // Local anchors are ignored by git, so only `-x` and `--all` reach them.
  const reachesLocal =
    hasAnchors && sweeps(act, "untracked", place.root) && args.some((arg) => /^(-[a-z]*[xXa][a-z]*|--all)$/.test(arg));
  if (reachesLocal || (uncommitted && sweeps(act, uncommitted, place.root))) {
    const next = "Name the paths, or leave .idumb out: `-- . ':!.idumb'`. Or commit .idumb/brain/anchors.json first.";
    return refuse(
      "This git command would take away the user's uncommitted anchors",
      isRestricted(situation) ? REPORT : next,
    );
  }
  return undefined;
}

function isProtected({ name, real, contents }: Written, place: Place): boolean {
  const { home, personalPaths = [] } = place;
  const folders = [".idumb", ...[`${home}/.idumb`, ...personalPaths].map((path) => nameOf(path, place).toLowerCase())];
  const isInside = (path: string): boolean =>
    folders.some((folder) => `${path.toLowerCase()}/`.startsWith(`${folder}/`));

  const { isAbsolute, relative, sep } = pathsFor(place.root);
  const wayToRoot = isAbsolute(real) ? relative(real, place.root) : undefined;
  const isAboveRoot = wayToRoot !== undefined && !isAbsolute(wayToRoot) && wayToRoot.split(sep)[0] !== "..";

  const holdsRoot = real === "." || isAboveRoot;
  const holdsPersonal = (): boolean =>
    personalPaths.some((path) => nameOf(path, place).startsWith(`${real}/`) && existsSync(path));

  return isInside(name) || isInside(real) || (contents !== undefined && (holdsRoot || holdsPersonal()));
}

function refuse(what: string, next: string): Refusal {
  return new Refusal("PROTECTED_FILE", `${what}, which only the user may do.`, next);
}
