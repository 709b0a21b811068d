import { type AnchoredRule, excerpt } from "@idumb/core";
import { type Place, pathMatch } from "@idumb/enforcement";
import { isToolMade } from "../safety/precaution-files.js";
import { type ChangedText, findAddedContent, isContentRuled, textOnDisk } from "./added-content.js";

/** A changed file that breaks a rule. */
export interface Breach {
  rule: AnchoredRule;
  path: string;
  /** The forbidden line that it gained. Without one, the rule protects the file. */
  line?: string | undefined;
  /** The call that changed it has committed it too. */
  isCommitted?: boolean;
}

interface Setting {
  place: Place;
  head: string | undefined;
  before(path: string, committed: string | undefined): ReturnType<ChangedText["before"]>;
  onProblem(message: string): void;
}

export function isAboutFiles({ denyPaths, askPaths, denyContent }: AnchoredRule): boolean {
  return [denyPaths, askPaths, denyContent].some((list) => list?.length);
}

export function protects(rule: AnchoredRule, path: string, place: Place): boolean {
  const glob = pathMatch(rule, rule.denyPaths, path, place) ?? pathMatch(rule, rule.askPaths, path, place);

  return glob !== undefined;
}

/** The rules that these files, which have changed, break as they now are on disk. One for each file. */
export async function findBreaches(
  rules: readonly AnchoredRule[],
  paths: readonly string[],
  setting: Setting,
): Promise<Breach[]> {
  const { place } = setting;
  const breaches = new Map<string, Breach>();
  const texts: ChangedText[] = [];

  for (const path of paths) {
    const rule = rules.find((one) => protects(one, path, place));
    if (rule) breaches.set(path, { rule, path });

    const isRead = !isToolMade(path) && isContentRuled(rules, path, place);
    const after = isRead ? await textOnDisk(place.root, path) : undefined;
    if (after !== undefined) texts.push({ path, after, before: (committed) => setting.before(path, committed) });
  }

  for (const { rule, path, line } of await findAddedContent(rules, texts, setting)) {
    if (!breaches.has(path)) breaches.set(path, { rule, path, line });
  }
  return [...breaches.values()];
}

/** Such as "a.ts (gained `x`)". */
export function labelOf({ path, line }: Breach): string {
  return line === undefined ? path : `${path} (gained \`${excerpt(line, 50)}\`)`;
}
