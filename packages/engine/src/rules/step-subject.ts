import { AnchorBook } from "@idumb/anchors";
import type { Refusal } from "@idumb/core";
import { branchOf, judgeSubject, rulesInForce } from "@idumb/enforcement";
import type { Context } from "../actions/context.js";
import { placeOf, rulesIn } from "../guards/facts.js";

/** Gives a judge of the subjects of iDumb's own commits, which are made at the root. */
export async function subjectJudge({ workspace, lineage }: Context): Promise<(subject: string) => Refusal | undefined> {
  const anchors = rulesIn(await new AnchorBook(workspace, lineage).byScope(() => {}));
  const branch = branchOf(undefined, placeOf(workspace.root, workspace.root));
  const rules = rulesInForce(anchors, branch).filter(({ under }) => !under);

  return (subject) => judgeSubject(subject, rules);
}
