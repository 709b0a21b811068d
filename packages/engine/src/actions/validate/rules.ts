import { AnchorBook, inForce, type Scoped } from "@idumb/anchors";
import { type Anchor, excerpt, type Rule, rulesOf, unknownKeysOf } from "@idumb/core";
import { checkExamples, deadPatternsOf, type Place } from "@idumb/enforcement";
import { placeOf } from "../../guards/facts.js";
import type { Context } from "../context.js";
import type { Finding } from "./finding.js";

/** Keys of a rule that do nothing when they are written beside `content`. */
const ONLY_IN_RULES: readonly (keyof Rule)[] = [
  "askCommands",
  "askPaths",
  "denyReads",
  "denyContent",
  "require",
  "commitMessage",
  "except",
  "onBranch",
  "stops",
  "allows",
];

/** Finds the rules that do not do what their author believes. */
export async function faultyRules({ workspace, lineage }: Context): Promise<Finding[]> {
  // A file that cannot be read is another check's finding.
  const anchors = inForce(await new AnchorBook(workspace, lineage).byScope(() => {}));
  const place = placeOf(workspace.root, workspace.root);

  return anchors.flatMap((anchor) =>
    problemsOf(anchor, place).map((problem) => ({
      code: "VALIDATION_FAILED",
      message: `Anchor ${anchor.id} (${excerpt(anchor.content, 60)}): ${problem}`,
      fix: fixFor(anchor),
    })),
  );
}

function problemsOf(anchor: Anchor, place: Place): string[] {
  const misplaced = ONLY_IN_RULES.filter((key) => Object.hasOwn(anchor, key));
  const unknown = (anchor.rules ?? []).flatMap(unknownKeysOf);

  const ofRules = rulesOf(anchor).flatMap((rule) => {
    const failures = checkExamples(rule, place);
    return failures.length > 0 ? failures : deadPatternsOf(rule);
  });

  return [
    ...misplaced.map((key) => `"${key}" has no effect there. It belongs to an item of "rules".`),
    ...unknown.map((key) => `A rule is not enforced, as "${excerpt(key, 40)}" is misspelt or needs a newer iDumb.`),
    ...ofRules,
  ];
}

function fixFor({ id, scope }: Scoped): string {
  const command = scope === "session" ? "/idumb:anchor" : "idumb anchor";

  return `Correct it in its file, or run \`${command} remove ${id}\` and add it again.`;
}
