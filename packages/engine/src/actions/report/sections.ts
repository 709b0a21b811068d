import { plural } from "@idumb/core";
import { statusOf } from "@idumb/delegation";
import { RESULT_WORDS } from "../../receipts/wording.js";
import { someOf } from "../../some-of.js";
import type { Report } from "./collect.js";

/** These keep a report within the 65,536 characters of a pull request in all but extreme sessions. */
const MAX_FILES = 100;
const MAX_ITEMS = 25;

/** How a format shows text that is not iDumb's own. Each gives one line. */
export interface Quoting {
  prose(text: string): string;
  /** For a path or a command. */
  code(text: string): string;
}

export interface Section {
  title: string;
  /** Each starts with a word of iDumb's. */
  items: string[];
}

/** The report's lists, in the words that its text and its Markdown share. */
export function sectionsOf(report: Report, quoting: Quoting): Section[] {
  const { prose, code } = quoting;

  const warnings = report.warnings.map((one) => `${codeOf(one.code, "Warning")}: ${prose(one.message)}`);
  const copies = report.copies.map(({ id, message }) => `Copy ${code(id)}: ${prose(message)}`);
  const refusals = report.refusals.map((one) => refusalItem(one, quoting));
  const delegations = report.delegations.map((one) => delegationItem(one, quoting));

  return [
    { title: "Files", items: fileItems(report, quoting) },
    { title: "Checks", items: checkItems(report, quoting) },
    { title: "Warnings", items: latest(warnings) },
    { title: "Refusals", items: latest(refusals) },
    { title: "Saved copies", items: latest(copies) },
    { title: "Delegations", items: latest(delegations) },
    { title: "Tokens and cost", items: usageItems(report) },
  ];
}

function fileItems({ files }: Report, { code }: Quoting): string[] {
  const verbs = { added: "Added", changed: "Changed", removed: "Removed" };
  const items = files.slice(0, MAX_FILES).map(({ path, change, isCertain }) => {
    return `${verbs[change]} ${code(path)}${isCertain ? "" : " (perhaps not by the agent)"}`;
  });

  const hidden = files.length - items.length;
  return hidden > 0 ? [...items, `And ${plural(hidden, "more file")}, which --json lists`] : items;
}

function checkItems({ checks, changedAfterCheck }: Report, { prose, code }: Quoting): string[] {
  if (checks.length === 0) return [];

  const runs = checks.map(({ command, result, summary, isNarrow }) => {
    const details = [summary && prose(summary), isNarrow && "a partial run"].filter(Boolean).join("; ");
    return `Ran ${code(command)}: ${RESULT_WORDS[result]}${details && ` (${details})`}`;
  });

  const after =
    changedAfterCheck.length > 0
      ? `Changed after the last check: ${prose(someOf(changedAfterCheck, 10))}`
      : "Nothing changed after the last check";
  return [...latest(runs), after];
}

function refusalItem(refusal: Report["refusals"][number], { prose, code }: Quoting): string {
  const { command, isObserved, message } = refusal;
  const call = command ? ` for ${code(command)}` : "";

  return `${codeOf(refusal.code, "Refused")}${call}${isObserved ? " (only observed)" : ""}: ${prose(message)}`;
}

function delegationItem(delegation: Report["delegations"][number], { prose }: Quoting): string {
  const { caller, target, description, code, warnings = [] } = delegation;
  const codes = [code, ...warnings.map((warning) => warning.code)].flatMap((one) => codeOf(one, "") || []);
  const outcome = [statusOf(delegation), ...codes].join(", ");

  return `From ${prose(caller)} to ${prose(target)} (${outcome}): ${prose(description)}`;
}

function usageItems({ tokens, cost }: Report): string[] {
  if (!tokens) return [];

  const count = (amount: number): string => amount.toLocaleString("en-US");
  const { total, input, output, reasoning, cacheRead, cacheWrite } = tokens;
  const kinds = `${count(input)} input, ${count(output)} output, ${count(reasoning)} reasoning`;
  const cache = `${count(cacheRead)} read from the cache, ${count(cacheWrite)} written to it`;
  const price = cost ? `$${cost.toFixed(cost < 1 ? 4 : 2)}` : "none reported";

  return [`Tokens: ${count(total)} (${kinds}, ${cache})`, `Cost: ${price}`];
}

/** A stored code is shown unquoted, so it must look like one. */
function codeOf(code: string | undefined, otherwise: string): string {
  return code && /^[A-Z][A-Z_]{0,40}$/.test(code) ? code : otherwise;
}

function latest(items: readonly string[]): string[] {
  const hidden = items.length - MAX_ITEMS;
  const note = hidden > 0 ? [`Not shown: ${plural(hidden, "earlier one")}, which --json lists`] : [];

  return [...note, ...items.slice(-MAX_ITEMS)];
}
