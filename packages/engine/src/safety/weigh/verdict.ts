// Turns all that a call would lose into one verdict.

import { type Code, type Keep, mergeKeeps, plural, Refusal, type ToolUse, whyTooLarge } from "@idumb/core";
import type { FoundLoss } from "@idumb/enforcement";
import { ALLOW, type Verdict } from "../../verdict.js";
import { type Scales, weighFiles } from "./files.js";
import { regionsOf } from "./places.js";
import { ASK_THE_USER, subjectOf, type Warning, warningsAbout } from "./wording.js";

const MAX_REASONS = 3;

interface Question extends Warning {
  code: Code;
  subject: string;
  /** A copy would undo it. */
  isUndoable: boolean;
}

export async function weighLosses(losses: readonly FoundLoss[], use: ToolUse, scales: Scales): Promise<Verdict> {
  const ruin = losses.find((loss) => loss.kind === "ruin");
  if (ruin) {
    const reason = `${subjectOf(ruin.act, use)} ${ruin.what}. Nobody can permit that.`;
    const refusal = new Refusal("DESTRUCTIVE_COMMAND", reason, "Name only the files in the project that you mean.");
    return { kind: "deny", refusal, isFinal: true };
  }

  const questions: Question[] = [];
  const keeps: Keep[] = [];
  const inCase: Keep[] = [];
  for (const loss of losses) {
    const { warnings, keep, isUndoable = false } = await weigh(loss, scales);
    const code = loss.kind === "skips-hooks" ? "HOOKS_SKIPPED" : "DESTRUCTIVE_COMMAND";

    questions.push(
      ...warnings.map((warning): Question => ({ ...warning, code, subject: subjectOf(loss.act, use), isUndoable })),
    );
    if (keep) (loss.kind === "files" && loss.isDoubtful ? inCase : keeps).push(keep);
  }

  // Of what is only kept in case, the copy holds as much as fits.
  const needed = mergeKeeps(keeps);
  const tooLarge = needed && whyTooLarge(needed);
  const keep = mergeKeeps([...keeps, ...inCase]);
  if (questions.length === 0 && !tooLarge) return keep ? { kind: "save", keep } : ALLOW;

  return { kind: "ask", refusal: refusalOf(questions, tooLarge), keep };
}

async function weigh(
  loss: FoundLoss,
  scales: Scales,
): Promise<{ warnings: Warning[]; keep?: Keep; isUndoable?: boolean }> {
  const { place } = scales;

  switch (loss.kind) {
    case "files": {
      const { keep, concerns } = await weighFiles(loss, scales);
      const isUndoable = concerns.every(({ concern }) => concern === "work" || concern === "irreplaceable");
      return { warnings: warningsAbout(concerns, place.root), keep: { paths: keep, commits: [] }, isUndoable };
    }
    case "commits": {
      const regionOf = regionsOf(place);
      const commits = loss.commits.filter(({ repository }) => !repository || regionOf(repository) !== "temporary");
      return { warnings: [], keep: { paths: [], commits } };
    }
    case "unknown-files": {
      const what = `removes files that iDumb cannot name, since ${loss.why}`;
      return { warnings: [{ what, next: "List the files first, then remove them by name." }] };
    }
    case "skips-hooks": {
      const next = "Let the hooks run, and fix what they report.";
      return { warnings: [{ what: `skips git's hooks with ${loss.how}`, next }] };
    }
    case "irreversible":
      return { warnings: [{ what: loss.what, next: loss.instead ?? ASK_THE_USER }] };
    case "ruin":
      return { warnings: [] };
  }
}

/** `tooLarge` is a clause that says why a copy would be incomplete. */
function refusalOf(questions: readonly Question[], tooLarge: string | undefined): Refusal {
  const all = [...new Set(questions.map(({ subject, what }) => `${subject} ${what}.`))];
  const sentences = all.slice(0, MAX_REASONS);
  if (all.length > MAX_REASONS) sentences.push(`The call has ${plural(all.length - MAX_REASONS, "more such effect")}.`);

  const destructive = questions.filter(({ code }) => code === "DESTRUCTIVE_COMMAND");
  if (tooLarge) sentences.push(`No full copy can be kept of what this call would lose, since ${tooLarge}.`);
  else if (destructive.length > 0) sentences.push(aboutCopy(destructive));

  const first = destructive[0] ?? (tooLarge ? undefined : questions[0]);
  const next = first?.next ?? "Move the files aside instead, so that they can be put back.";
  return new Refusal(first?.code ?? "DESTRUCTIVE_COMMAND", sentences.join(" "), next);
}

function aboutCopy(questions: readonly Question[]): string {
  const undoable = questions.filter(({ isUndoable }) => isUndoable);

  if (undoable.length === questions.length) return "If it goes ahead, a copy is kept first.";
  return undoable.length > 0 ? "A copy can undo only part of that." : "No copy can undo that.";
}
