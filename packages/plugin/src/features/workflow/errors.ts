import { escapeMarkers, frame } from "@idumb/core";
import { failedOutcome, type Outcome } from "@idumb/delegation";
import { checkRefinements, detectBuild, ERRORS_PATH, ErrorRegistry } from "@idumb/workflow";
import * as z from "zod";
import { groupLines, openGroupsOf } from "../../actions/errors/build.js";
import { DIAGNOSE, describe, planGroup, showErrors, updateErrors } from "../../actions/errors/manage.js";
import type { Feature } from "../../feature.js";
import { answerWhenIdle } from "../../host/answers.js";
import { defineTool, required } from "../../host/tool.js";
import type { Runtime } from "../../runtime.js";
import type { Run } from "../delegation/runs.js";
import { assertRole } from "../roles.js";

const MAX_GROUPS = 15;

/** The model's door onto the error registry, and the delegation that `/errors` makes. */
export function buildErrors(runtime: Runtime): Feature {
  const { workspace } = runtime;
  const registry = new ErrorRegistry(workspace);
  const repairsLeft = new WeakMap<Run, number>();
  const refinementsIn = ({ value }: Outcome): unknown => value?.metadata?.groups;

  const tool = defineTool(runtime, {
    description: "Build errors by cause. update rebuilds; plan makes a task.",
    args: { action: z.enum(["status", "update", "plan"]), group: z.string().optional() },
    async run({ action, group }, host) {
      const context = { ...(await runtime.contextOf(host.sessionID, "tool")), signal: host.abort };
      if (action === "status") return (await showErrors(context)).text;
      await assertRole(
        runtime,
        host,
        action === "update" ? ["coordinator", "verifier", "reviewer"] : ["coordinator"],
        "the error registry",
      );
      return (await (action === "update" ? updateErrors(context) : planGroup(context, required(group, "group")))).text;
    },
  });

  return {
    name: "build errors",
    tools: { idumb_errors: tool },

    configure(config) {
      if (workspace.settings.errors.command || detectBuild(workspace.root)) return;
      config.permission ??= {};
      config.permission.idumb_errors ??= "deny";
    },

    async onDelegation(run, { isUsers, args }) {
      if (!isUsers || args.prompt !== DIAGNOSE) return;
      const book = await registry.read();
      repairsLeft.set(run, workspace.settings.delegation.repairAttempts);
      run.needsReturn = true;
      run.brief = escapeMarkers(
        [
          `Find the root cause of each group, and how to fix it. All errors are in ${ERRORS_PATH}.`,
          ...openGroupsOf(book)
            .slice(0, MAX_GROUPS)
            .flatMap((group) => groupLines(book, group, 8)),
          'In your JSON return, set "metadata": {"groups": [{"group_id", "root_cause", "fix_approach"}]}. iDumb stores them.',
        ].join("\n"),
      );
    },

    async reviewReturn(run, outcome) {
      const left = repairsLeft.get(run);
      if (left === undefined || outcome.status === "failure") return undefined;
      const faults = checkRefinements(await registry.read(), refinementsIn(outcome));
      if (faults.length === 0) return undefined;
      repairsLeft.set(run, left - 1);
      if (left > 0) return `metadata.groups cannot be stored:\n${faults.join("\n")}\nSend your JSON return again.`;
      return failedOutcome(run.record, { kind: "invalid", code: "VALIDATION_FAILED", faults }, outcome.text);
    },

    async onReturn(run, outcome) {
      if (!repairsLeft.has(run) || outcome.status === "interrupted") return undefined;
      const isStored =
        !!outcome.value && outcome.status !== "failure" && (await registry.refine(refinementsIn(outcome))).length === 0;
      const { session } = run.record;
      answerWhenIdle(
        runtime.sessions.get(session),
        describe(await runtime.contextOf(session, "slash"), await registry.read()),
      );
      return frame(
        "WORKFLOW",
        `${isStored ? "These causes are" : "Nothing is"} stored in ${ERRORS_PATH}. Tell the user, and fix nothing yet.`,
      );
    },
  };
}
