import { excerpt, Refusal, type Role, type Settings } from "@idumb/core";
import { analyzeShell, pathsFor } from "../shell/index.js";
import { type Act, type Call, ignoresCase, type Place, type Written } from "./call.js";
import { canUse, type Means, REPORT } from "./next-steps.js";
import { isCliRead } from "./own-cli.js";
import { type Actor, isGranted, limitersOf } from "./roles.js";
import { runsScratch, writesOnlyScratch } from "./scratch.js";
import { matchesCommand } from "./wildcard.js";

const ARTIFACT = /^\.opencode\/specs\/\d[^/]*\/(reports|plans|summaries)\/./;

const MAY: Record<Role, string> = {
  builder: "do everything",
  coordinator: "only read and delegate",
  planner: "only read and write task artifacts",
  verifier: "only read and run the project's checks",
  reader: "only read",
  reviewer: "not write or run inline code",
};

const DELEGATE = "Delegate it to idumb-builder or idumb-verifier.";
const WRITE_ARTIFACTS =
  "Write under .opencode/specs/<n>_<slug>/reports/, plans/ or summaries/, and describe other changes there.";

/** Holds a call to the role of `limiter`, who is the caller or an agent above it. */
export function judgeLimits(
  call: Call,
  limiter: Actor,
  situation: Means & { settings: Settings; place: Place },
): Refusal | undefined {
  const { chain, settings, place } = situation;
  const [caller = limiter] = chain;
  const { agent, role } = limiter;
  const isCaller = limiter === caller;

  const mayWrite = (path: string): boolean =>
    (role === "planner" && ARTIFACT.test(path)) || isPathGranted(limiter, path, isCaller, place);
  const isAllowedPath = ({ real }: Written, program: string | undefined): boolean =>
    mayWrite(real) || (program === "mkdir" && [`${real}/a.md`, `${real}/plans/a.md`].some(mayWrite));
  let checks: string[] | undefined;

  const mayUseScratch = (role === "verifier" || role === "planner") && call.command !== undefined;
  const isScratchCode = (act: Act): boolean =>
    mayUseScratch && (act.effect === "reads" || act.kind === "check") && runsScratch(act, place);

  const isAllowed = (act: Act): boolean => {
    const { words, spellings, effect, kind, writes, hasHiddenTargets, isGuessed } = act;
    if ((effect === "reads" && !isScratchCode(act)) || (words[0] === "idumb" && isCliRead(words.slice(1)))) return true;
    if (kind === "unreadable") return false;
    if (isGranted(limiter.commands, spellings, isCaller)) return true;
    if (settings.gate.allowCommands.some((glob) => matchesCommand(spellings, glob))) return true;
    if (isScratchCode(act)) return false;
    if (role === "verifier") {
      checks ??= configuredChecks(settings, place);
      if (
        (kind === "check" && !isGuessed) ||
        checks.some((check) =>
          spellings.some((one) => `${one} `.startsWith(`${check} `) && (one === check || effect !== "writes")),
        )
      )
        return true;
    }
    if (isGuessed) return false;
    if (effect === "unknown") return role === "reviewer" && kind !== "inline";
    if (mayUseScratch && (act.isIncidental || writesOnlyScratch(act, call.acts, place))) return true;
    return !hasHiddenTargets && writes.length > 0 && writes.every((path) => isAllowedPath(path, words[0]));
  };

  const act = call.acts.find((candidate) => !isAllowed(candidate));
  if (!act) return undefined;
  const who = isCaller ? `${agent} is a ${role}` : `${caller.agent} works for ${agent}, a ${role}`;
  const path = act.writes.find((written) => !isAllowedPath(written, act.words[0]))?.real;
  const where = path && !act.reason.includes(path) ? ` (${path})` : "";
  const isShellsFault = act.isGuessed && act.kind !== "unreadable" && (act.kind === "check" || act.writes.length > 0);
  const reason = isScratchCode(act) ? `${act.words[0]} could run code from a temporary folder` : act.reason;
  const what = excerpt(`${reason}${where}${isShellsFault ? ", and this shell is open only to known reads" : ""}`, 300);
  const setting =
    act.effect === "unknown" && (!act.kind || isShellsFault)
      ? " If it is harmless, the user can add it to gate.allowCommands with /idumb:config."
      : "";
  return new Refusal("ROLE_DENIED", `${who}, and may ${MAY[role]}: ${what}.`, `${nextStep(situation)}${setting}`);
}

/** A role's own way forward is offered only when no role above closes it. */
function nextStep(means: Means): string {
  const role = means.chain[0]?.role;
  if (limitersOf(means.chain).some((limiter) => limiter.role !== role)) return REPORT;

  if (role === "coordinator" && canUse("delegate", means)) return DELEGATE;
  return role === "planner" ? WRITE_ARTIFACTS : REPORT;
}

/** Whether an agent's own permissions name a path, by its name in the project or in full. */
function isPathGranted({ paths }: Actor, path: string, isCaller: boolean, place: Place): boolean {
  const { isAbsolute, sep } = pathsFor(place.root);
  const spelled = (text: string): string => (ignoresCase(place) ? text.toLowerCase() : text).replaceAll(sep, "/");

  const names = isAbsolute(path) ? [path] : [path, `${place.root}/${path}`];
  const grants = paths.map((grant) => ({ ...grant, pattern: spelled(grant.pattern) }));
  return isGranted(grants, names.map(spelled), isCaller);
}

function configuredChecks({ workflow, errors }: Settings, place: Place): string[] {
  const commands = [workflow.checkCommand, errors.command].filter((command) => command !== undefined);
  return commands.flatMap((command) => analyzeShell(command, place).steps.flatMap((step) => step.spellings[0] ?? []));
}
