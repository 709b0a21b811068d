import { importedRuleOf, type Offer } from "@idumb/anchors";
import { excerpt, plural, type Rule } from "@idumb/core";
import type { Survey } from "./survey.js";

const MAX_SHOWN_CHARS = 300;
const MAX_NAMED_FILES = 5;

const OPTIONS = {
  denyCommands: "--deny-command",
  askCommands: "--ask-command",
  denyPaths: "--deny-path",
  askPaths: "--ask-path",
  denyReads: "--deny-read",
  denyContent: "--deny-content",
  in: "--in",
  require: "--require",
  before: "--before",
  commitMessage: "--commit-message",
  except: "--except",
  onBranch: "--on-branch",
} as const;

/** An offer as `--json` prints it. For a removal, `line`, `text` and `rule` are those of the old anchor. */
export interface OfferData {
  number: number;
  change: Offer["kind"];
  file: string;
  line: number;
  text: string;
  rule: Rule;
  byModel?: true;
  /** The id of the anchor that it changes or removes. */
  replaces?: string;
}

export function dataOf(offer: Offer, index: number): OfferData {
  const { file, line, text, byModel } = offer.kind === "remove" ? offer.old.source : offer.candidate;
  const rule = offer.kind === "remove" ? importedRuleOf(offer.old) : offer.candidate.rule;

  return {
    number: index + 1,
    change: offer.kind,
    file,
    line,
    text,
    rule,
    ...(byModel === true && { byModel }),
    ...(offer.old && { replaces: offer.old.id }),
  };
}

/** The offer's line, and below it what would be enforced. */
export function describeOffer(offer: Offer): { title: string; details: string[] } {
  const { file, line, text, rule, byModel } = dataOf(offer, 0);
  const lead = offer.candidate?.lead;

  const labels = { add: "", change: "[changed] ", remove: "[remove: the line is gone, or gives no rule now] " };
  const label = labels[offer.kind] + (byModel && offer.candidate ? "[from your model] " : "");
  const title = `${label}${file}:${line}  ${excerpt(lead ? `${lead}: ${text}` : text, MAX_SHOWN_CHARS)}`;

  const details = [asOptions(rule)];
  if (byModel) details.push([...flags("--stops", rule.stops), ...flags("--allows", rule.allows)].join(" "));
  if (offer.kind === "change") {
    details.push(`Replaces "${excerpt(offer.old.source.text, 80)}": ${asOptions(importedRuleOf(offer.old))}`);
  }

  return { title, details };
}

export function listOffers(offers: readonly Offer[], isNumbered = true): string[] {
  const width = String(offers.length).length;

  return offers.flatMap((offer, index) => {
    const { title, details } = describeOffer(offer);
    const bullet = isNumbered ? `${String(index + 1).padStart(width)}. ` : "- ";
    return [bullet + title, ...details.map((detail) => " ".repeat(bullet.length) + detail)];
  });
}

/** Such as `AGENTS.md: 3 proposals, 2 rules imported already. 14 lines stay advice.` */
export function tallyOf({ files, offers, advice, upToDate }: Survey): string {
  const named = files.length > 0 && files.length <= MAX_NAMED_FILES ? files.join(", ") : plural(files.length, "file");
  const nothing = upToDate > 0 ? "nothing new to import" : "no rules found to enforce";

  const counts = [offers.length > 0 ? plural(offers.length, "proposal") : nothing];
  if (upToDate > 0) counts.push(`${plural(upToDate, "rule")} imported`);

  return `${named}: ${counts.join(", ")}. ${plural(advice.length, "line")} ${advice.length === 1 ? "stays" : "stay"} advice.`;
}

/** A rule in the options of `anchor add`. */
function asOptions(rule: Rule): string {
  const words = Object.entries(OPTIONS).flatMap(([key, option]) => flags(option, rule[key as keyof typeof OPTIONS]));

  if (rule.under) words.push(`(under ${excerpt(rule.under, MAX_SHOWN_CHARS)})`);
  if (rule.instead) words.push(`(use instead: ${excerpt(rule.instead, MAX_SHOWN_CHARS)})`);
  return words.join(" ");
}

function flags(option: string, values: string | string[] = []): string[] {
  return [values].flat().map((value) => `${option} ${quoted(value.replaceAll("\n", "\\n"))}`);
}

/** Quoted so that a shell would pass it on unchanged. */
function quoted(value: string): string {
  return /["$`\\!]/.test(value) ? `'${value.replaceAll("'", "'\\''")}'` : `"${value}"`;
}
