import { type Anchor, type AnchoredRule, escapeMarkers, excerpt, matchesPattern, Refusal } from "@idumb/core";
import type { Act, Place } from "../gate/call.js";
import { type Expansion, waysOf } from "../indirection/expand.js";
import { subjectOf } from "./commit-subject.js";
import { allRules } from "./in-force.js";
import { commandMatch, exceptsAct } from "./matching.js";
import { isRecommended } from "./recommended.js";
import { quoteOf } from "./refusal.js";
import { callOfStep, describeWay, stepsOnBranch } from "./ways.js";

const COMMITS = ["git commit", "git merge"];

/** Holds each commit that a call would make to the rules about its subject. */
export async function judgeCommitMessages(
  top: Expansion,
  anchors: readonly Anchor[],
  place: Place,
): Promise<Refusal | undefined> {
  const rules = allRules(anchors).filter(({ commitMessage }) => commitMessage);

  for (const way of rules.length > 0 ? [[], ...waysOf(top)] : []) {
    const { gitRuns, files } = way.at(-1) ?? top;
    const through = way.length > 0 ? ` ${describeWay(way)}` : "";

    const applies = (rule: AnchoredRule): boolean => {
      const commits = (act: Act): boolean => commandMatch(rule, COMMITS, callOfStep(act), place) !== undefined;
      const isExcused = way.some(
        (inner) => exceptsAct(rule, inner.startedBy, place) || isRecommended(inner, rule, "git", place),
      );
      return !isExcused && stepsOnBranch(rule, top, way, place).some(commits);
    };

    for (const run of gitRuns) {
      const subject = await subjectOf(run, files);
      const inForce = subject ? rules.filter(applies) : [];

      if (subject?.kind === "given") {
        const refusal = judgeSubject(subject.text, inForce, through);
        if (refusal) return refusal;
      } else if (inForce[0] && way.length === 0) {
        // The agent cannot spell out the message that a script builds, so only its own line is held to that.
        return unknownMessage(inForce[0]);
      }
    }
  }
  return undefined;
}

/** A pattern that is not valid, or too slow, stops nothing. */
export function judgeSubject(subject: string, rules: readonly AnchoredRule[], through = ""): Refusal | undefined {
  const rule = rules.find(({ commitMessage }) => commitMessage && matchesPattern(commitMessage, subject) === false);
  if (!rule) return undefined;

  const reason = `The subject "${excerpt(subject, 120)}" of this commit${through} does not match /${rule.commitMessage}/. The user's rule: ${quoteOf(rule)}`;
  const example = rule.allows?.find((line) => matchesPattern(rule.commitMessage ?? "", line));
  const next = `Commit with a first line that matches${example ? `, such as "${example}"` : ""}.`;
  return new Refusal("ANCHOR_DENIED", escapeMarkers(reason), escapeMarkers(next));
}

function unknownMessage(rule: AnchoredRule): Refusal {
  const reason = `This commit's subject cannot be known beforehand, and must match /${rule.commitMessage}/. The user's rule: ${quoteOf(rule)}`;
  const next = 'Write the subject out, as in git commit -m "subject". To amend and keep the message, add --no-edit.';

  return new Refusal("ANCHOR_DENIED", escapeMarkers(reason), next);
}
