import { isAbsolute } from "node:path";
import { excerpt, Refusal, type Role, type Settings } from "@idumb/core";
import { analyzeShell } from "../shell/index.js";
import type { Act, Call, Place, Written } from "./call.js";
import { isCliRead } from "./own-cli.js";
import { type Actor, isGranted } from "./roles.js";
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

const REPORT = "Go on with commands that only read, and say in your answer what should be changed or run.";
const NEXT: Partial<Record<Role, string>> = {
  coordinator: "Delegate it to idumb-builder or idumb-verifier.",
  planner: "Write under .opencode/specs/<n>_<slug>/reports/, plans/ or summaries/, and describe other changes there.",
};

/** Holds a call to the role of `limiter`, who is the caller or an agent above it. */
export function judgeLimits(
  call: Call,
  limiter: Actor,
  caller: Actor,
  settings: Settings,
  place: Place,
): Refusal | undefined {
  const { agent, role } = limiter;
  const isCaller = limiter === caller;
  const mayWrite = (path: string): boolean =>
    (role === "planner" && ARTIFACT.test(path)) ||
    isGranted(limiter.paths, [path, ...(isAbsolute(path) ? [] : [`${place.root}/${path}`])], isCaller);
  const isAllowedPath = ({ real }: Written, program: string | undefined): boolean =>
    mayWrite(real) || (program === "mkdir" && [`${real}/a.md`, `${real}/plans/a.md`].some(mayWrite));
  let checks: string[] | undefined;

  const isAllowed = ({ words, spellings, effect, kind, writes, hasHiddenTargets }: Act): boolean => {
    if (effect === "reads" || (words[0] === "idumb" && isCliRead(words.slice(1)))) return true;
    if (kind === "unreadable") return false;
    if (isGranted(limiter.commands, spellings, isCaller)) return true;
    if (settings.gate.allowCommands.some((glob) => matchesCommand(spellings, glob))) return true;
    if (role === "verifier") {
      checks ??= configuredChecks(settings, place);
      if (
        kind === "check" ||
        checks.some((check) =>
          spellings.some((one) => `${one} `.startsWith(`${check} `) && (one === check || effect !== "writes")),
        )
      )
        return true;
    }
    if (effect === "unknown") return role === "reviewer" && kind !== "inline";
    return !hasHiddenTargets && writes.length > 0 && writes.every((path) => isAllowedPath(path, words[0]));
  };

  const act = call.acts.find((candidate) => !isAllowed(candidate));
  if (!act) return undefined;
  const who = isCaller ? `${agent} is a ${role}` : `${caller.agent} works for ${agent}, a ${role}`;
  const path = act.writes.find((written) => !isAllowedPath(written, act.words[0]))?.real;
  const what = excerpt(`${act.reason}${path && !act.reason.includes(path) ? ` (${path})` : ""}`, 300);
  const setting =
    act.effect === "unknown" && !act.kind ? " If it is harmless, the user can add it to gate.allowCommands." : "";
  return new Refusal(
    "ROLE_DENIED",
    `${who}, and may ${MAY[role]}: ${what}.`,
    `${(isCaller && NEXT[role]) || REPORT}${setting}`,
  );
}

function configuredChecks({ workflow, errors }: Settings, place: Place): string[] {
  const commands = [workflow.checkCommand, errors.command].filter((command) => command !== undefined);
  return commands.flatMap((command) => analyzeShell(command, place).steps.flatMap((step) => step.spellings[0] ?? []));
}
