import { statSync } from "node:fs";
import type { Anchor, AnchoredRule } from "@idumb/core";
import { nameOf, type Place } from "../../gate/call.js";
import { attempt, realPathOf } from "../../gate/disk.js";
import { allRules, holdsOn } from "../in-force.js";
import { pathMatch } from "../matching.js";

export interface PrivateFile {
  rule: AnchoredRule;
  glob: string;
  name: string;
}

/** The rules that keep files from being read on a branch. */
export function readRulesOf(anchors: readonly Anchor[], branch: string | undefined): AnchoredRule[] {
  return allRules(anchors).filter((rule) => rule.denyReads?.length && holdsOn(rule, branch));
}

/** The rule that covers an absolute path, or the file that it links to. */
export function privateFile(path: string, rules: readonly AnchoredRule[], place: Place): PrivateFile | undefined {
  const names = new Set([nameOf(path, place), nameOf(realPathOf(path), place)]);

  for (const name of names) {
    for (const rule of rules) {
      const glob = pathMatch(rule, rule.denyReads, name, place);
      if (glob !== undefined) return { rule, glob, name };
    }
  }
  return undefined;
}

export function kindOf(path: string): "file" | "folder" | undefined {
  const stats = attempt(() => statSync(path, { throwIfNoEntry: false }));
  return stats && (stats.isDirectory() ? "folder" : "file");
}
