import type { ToolUse } from "@idumb/core";
import { judgeActiveTask, judgeAnchorRules, judgeOwnFiles, judgeRoles } from "@idumb/enforcement";
import type { Verdict } from "../verdict.js";
import { askRules } from "./ask-rules.js";
import { commitMessages } from "./commit-messages.js";
import { delegationChain } from "./delegation-chain.js";
import { forbiddenContent } from "./forbidden-content.js";
import { type Guard, gateGuard, type Situation } from "./guard.js";
import { implementing } from "./implementing.js";
import { innerCommands } from "./inner-commands.js";
import { leavingProject } from "./leaving-project.js";
import { privateReads } from "./private-reads.js";
import { repetition } from "./repetition.js";
import { requiredRuns } from "./required-runs.js";
import { safetyNet } from "./safety-net.js";
import { secretCommits } from "./secret-commits.js";
import { secretMasks } from "./secret-masks.js";
import { strictDestruction } from "./strict-destruction.js";
import { styleFiles } from "./style-files.js";
import { taskList } from "./task-list.js";

export const GUARDS: readonly Guard[] = [
  gateGuard(judgeActiveTask),
  gateGuard(judgeAnchorRules),
  gateGuard(judgeOwnFiles),
  gateGuard(judgeRoles),
  askRules,
  commitMessages,
  delegationChain,
  forbiddenContent,
  implementing,
  innerCommands,
  leavingProject,
  privateReads,
  repetition,
  requiredRuns,
  safetyNet,
  secretCommits,
  secretMasks,
  strictDestruction,
  styleFiles,
  taskList,
];

/** Asks every guard. `onFault` gives the verdict of one that fails, so that it takes no other's with it. */
export async function judge(
  use: ToolUse,
  situation: Situation,
  onFault: (error: unknown) => Verdict,
): Promise<Verdict[]> {
  const verdicts: Verdict[] = [];

  for (const guard of GUARDS) {
    try {
      verdicts.push(await guard(use, situation));
    } catch (error) {
      verdicts.push(onFault(error));
    }
  }
  return verdicts;
}
