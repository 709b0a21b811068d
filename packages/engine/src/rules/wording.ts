import { escapeMarkers, excerpt, Refusal } from "@idumb/core";
import { quoteOf } from "@idumb/enforcement";
import { someOf } from "../some-of.js";
import { type Breach, labelOf } from "./breaches.js";
import type { Undone } from "./undo.js";

const MAX_NAMED = 10;
const MAX_QUOTED = 3;

/** What the user and the agent are told of the rules that a call broke. What was done comes first, to fit a toast. */
export function brokenRules(breaches: readonly Breach[], { restored, failures, copy }: Undone): Refusal {
  const isRestored = new Set(restored);
  const putBack = breaches.filter(({ path }) => isRestored.has(path));
  const failed = breaches.filter(({ path }) => failures.has(path));
  const left = breaches.filter(({ path }) => !isRestored.has(path) && !failures.has(path));

  const named = (some: readonly Breach[]): string => someOf(some.map(labelOf), MAX_NAMED);
  const causes = [...new Set(failures.values())].map((cause) => excerpt(cause, 150)).slice(0, MAX_QUOTED);
  const quotes = [...new Set(breaches.map(({ rule }) => quoteOf(rule)))].slice(0, MAX_QUOTED);

  const reason = [
    putBack.length > 0 && `This call broke a rule, so iDumb put back ${named(putBack)}.`,
    putBack.length > 0 && copy && `What it wrote is kept: /idumb:restore ${copy}.`,
    failed.length > 0 &&
      `This call broke a rule in ${named(failed)}, which iDumb could not put back: ${causes.join("; ")}.`,
    left.length > 0 && `Changed against a rule while this call ran, and left as it is: ${named(left)}.`,
    breaches.some(({ isCommitted }) => isCommitted) &&
      "The call also made a commit with that change, which still stands.",
    `The user's ${quotes.length > 1 ? "rules" : "rule"}: ${quotes.join("; ")}`,
  ];
  const next = [
    putBack.length > 0 &&
      "Do not make that change another way. If the user wants it, they can run /idumb:allow, and you can then repeat the call.",
    putBack.length < breaches.length &&
      "Tell the user what was left changed. It may be their own work, so do not revert it unasked.",
  ];

  const joined = (sentences: unknown[]): string => escapeMarkers(sentences.filter(Boolean).join(" "));
  return new Refusal("RULE_BROKEN", joined(reason), joined(next));
}
