// Turns all that a call would lose into one verdict.

import { type Code, type Keep, mergeKeeps, Refusal, type ToolUse } from "@idumb/core";
import type { FoundLoss } from "@idumb/enforcement";
import { ALLOW, type Verdict } from "../../verdict.js";
import { type Scales, weighFiles } from "./files.js";
import { regionsOf } from "./places.js";
import { tooLargeAmong } from "./size.js";
import { ASK_THE_USER, listOf, subjectOf, type Warning, warningsAbout } from "./wording.js";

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
  for (const loss of losses) {
    const { warnings, keep, isUndoable = false } = await weigh(loss, scales);
    const code = loss.kind === "skips-hooks" ? "HOOKS_SKIPPED" : "DESTRUCTIVE_COMMAND";

    questions.push(
      ...warnings.map((warning): Question => ({ ...warning, code, subject: subjectOf(loss.act, use), isUndoable })),
    );
    if (keep) keeps.push(keep);
  }

  const keep = mergeKeeps(keeps);
  const tooLarge = tooLargeAmong(keep?.paths ?? []);
  if (questions.length === 0 && tooLarge.length === 0) return keep ? { kind: "save", keep } : ALLOW;

  return { kind: "ask", refusal: refusalOf(questions, tooLarge, scales.place.root), keep };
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

function refusalOf(questions: readonly Question[], tooLarge: readonly string[], root: string): Refusal {
  const destructive = questions.filter(({ code }) => code === "DESTRUCTIVE_COMMAND");
  const sentences = [...new Set(questions.map(({ subject, what }) => `${subject} ${what}.`))];
  const unsaid = sentences.length - MAX_REASONS;

  const reason = [
    ...sentences.slice(0, MAX_REASONS),
    ...(unsaid > 0 ? [`There ${unsaid === 1 ? "is 1 more such step" : `are ${unsaid} more such steps`}.`] : []),
    ...(tooLarge.length > 0 ? [`This call would lose ${listOf(tooLarge, root)}: too much to keep a copy of.`] : []),
    ...(tooLarge.length === 0 && destructive.length > 0 ? [aboutCopy(destructive)] : []),
  ];

  const first = destructive[0] ?? (tooLarge.length > 0 ? undefined : questions[0]);
  const next = first?.next ?? "Move the files aside instead, so that they can be put back.";
  return new Refusal(first?.code ?? "DESTRUCTIVE_COMMAND", reason.join(" "), next);
}

function aboutCopy(questions: readonly Question[]): string {
  const undoable = questions.filter(({ isUndoable }) => isUndoable);

  if (undoable.length === questions.length) return "If it goes ahead, a copy is kept first.";
  return undoable.length > 0 ? "A copy can undo only part of that." : "No copy can undo that.";
}
