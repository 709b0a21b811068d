import { excerpt, type FileWrite, type ToolUse } from "@idumb/core";
import { type Call, ruleRefusal, rulesInForce, shownWrites } from "@idumb/enforcement";
import { findAddedContent, isContentRuled, textOnDisk } from "../rules/added-content.js";
import { ALLOW, denyIf } from "../verdict.js";
import type { Guard } from "./guard.js";

interface Forecast {
  before: string;
  after: string;
}

/** One write to a file, and what it makes of the file's text. */
type Step = [path: string, apply: (forecast: Forecast) => Forecast];

/** Refuses a write whose text is known beforehand, when it adds a line that a rule forbids. */
export const forbiddenContent: Guard = async (use, { call, facts, job, onProblem }) => {
  if (!call || !facts || job) return ALLOW;

  const { place } = facts;
  const rules = rulesInForce(facts.rules, facts.branch).filter(({ denyContent }) => denyContent?.length);
  if (rules.length === 0) return ALLOW;

  const forecasts = new Map<string, Forecast>();
  for (const [path, apply] of stepsOf(use, call)) {
    if (!isContentRuled(rules, path, place)) continue;

    const text = (await textOnDisk(place.root, path))?.replaceAll("\r\n", "\n");
    if (text !== undefined) forecasts.set(path, apply(forecasts.get(path) ?? { before: text, after: text }));
  }

  const files = [...forecasts].map(([path, { before, after }]) => ({ path, after, before: async () => before }));
  const [found] = await findAddedContent(rules, files, { place, head: "HEAD", onProblem });
  if (!found) return ALLOW;

  const { rule, pattern, path, line } = found;
  const match = `The line \`${excerpt(line, 120)}\` for ${excerpt(path, 200)} matches /${excerpt(pattern, 120)}/`;
  const next = rule.instead ? undefined : "Write it another way. If the line is needed as it is, ask the user.";
  return denyIf(ruleRefusal(rule, match, next));
};

function stepsOf(use: ToolUse, call: Call): Step[] {
  if (use.kind === "write") {
    const written = call.acts.flatMap(({ writes }) => writes);
    return use.changes.map((change, index) => [written[index]?.real ?? "", (known) => afterWrite(known, change)]);
  }

  return shownWrites(call).map(({ file, text, isAppended }) => [
    file.real,
    ({ before, after }) => ({ before, after: isAppended ? after + text : text }),
  ]);
}

function afterWrite(forecast: Forecast, { content, edits = [] }: FileWrite): Forecast {
  let { before, after } = forecast;
  after = content ?? after;

  for (const edit of edits) {
    const from = edit.from.replaceAll("\r\n", "\n");

    if (from !== "" && after.includes(from)) {
      after = edit.isEverywhere ? after.replaceAll(from, () => edit.to) : after.replace(from, () => edit.to);
    } else {
      // A host also takes a passage whose spacing differs. Where it lies makes no difference to what it adds.
      before = `${from}\n${before}`;
      after = `${edit.to}\n${after}`;
    }
  }
  return { before, after };
}
