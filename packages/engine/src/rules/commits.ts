import { AnchorBook } from "@idumb/anchors";
import { excerpt, fingerprintOf, messageOf, runGit } from "@idumb/core";
import { branchOf, quoteOf, rulesInForce } from "@idumb/enforcement";
import type { Context } from "../actions/context.js";
import { placeOf, rulesIn } from "../guards/facts.js";
import { isWaived } from "../level.js";
import { AcceptedContents } from "./accepted.js";
import { findBreaches, isAboutFiles, labelOf } from "./breaches.js";

/** Of the files that iDumb is about to commit, those that break a rule, each with a sentence for the user. */
export async function breachesToLeaveOut(
  { workspace, lineage }: Context,
  paths: readonly string[],
): Promise<Map<string, string>> {
  const { root, onProblem } = workspace;
  const sentences = new Map<string, string>();

  const anchors = rulesIn(await new AnchorBook(workspace, lineage).byScope((error) => onProblem(messageOf(error))));
  if (anchors.length === 0) return sentences;

  const place = placeOf(root, root);
  const rules = rulesInForce(anchors, branchOf(undefined, place)).filter(isAboutFiles);
  if (rules.length === 0) return sentences;

  const accepted = await new AcceptedContents(workspace).read("allowed");
  const before = async (_path: string, committed = ""): Promise<string> => committed;

  for (const breach of await findBreaches(rules, paths, { place, head: "HEAD", before, onProblem })) {
    const { path, rule } = breach;
    if (accepted.get(path) === (await fingerprintOf(root, path)) || (await isUnchanged(root, path))) continue;

    const reason = `${excerpt(labelOf(breach), 300)} breaks your rule ${quoteOf(rule)}`;
    if (await isWaived(workspace, { code: "RULE_BROKEN", reason }, lineage[0])) continue;

    await workspace.note(lineage[0], { type: "refusal", code: "RULE_BROKEN", message: reason });
    sentences.set(path, `RULE_BROKEN: Left out, since ${reason}`);
  }
  return sentences;
}

/** The user may have reverted or committed the file since an earlier attempt. */
async function isUnchanged(root: string, path: string): Promise<boolean> {
  const args = ["--literal-pathspecs", "status", "--porcelain", "--untracked-files=all", "--", path];
  const { code, stdout } = await runGit(args, { cwd: root, timeoutMs: 10_000 });

  return code === 0 && stdout === "";
}
