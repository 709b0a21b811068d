import { isLeanProject } from "@idumb/workflow";
import { registerAgents } from "./agents/index.js";
import { GROUPS } from "./commands/index.js";
import { anchorTool } from "./features/anchor-tool.js";
import { compaction } from "./features/compaction.js";
import { callSignals } from "./features/correction/calls.js";
import { contradictions } from "./features/correction/contradictions.js";
import { pruning } from "./features/correction/pruning.js";
import { checkpoints } from "./features/correction/timeline.js";
import { delegation } from "./features/delegation/index.js";
import { gate } from "./features/gate.js";
import { heartbeat } from "./features/heartbeat.js";
import { housekeeping } from "./features/housekeeping.js";
import { slashCommands } from "./features/slash-commands.js";
import { stateTool } from "./features/state-tool.js";
import { styleCompliance } from "./features/styles/compliance.js";
import { styleInjection } from "./features/styles/injection.js";
import { systemBlock } from "./features/system-block.js";
import { userWords } from "./features/user-words.js";
import { WorkWatch } from "./features/work.js";
import { buildErrors } from "./features/workflow/errors.js";
import { languages } from "./features/workflow/languages.js";
import { workflowSteps } from "./features/workflow/steps.js";
import { todoGuard } from "./features/workflow/todo-guard.js";
import { todoTool } from "./features/workflow/todo-tool.js";
import { connect } from "./host/hooks.js";
import type { Hooks, PluginInput } from "./host/types.js";
import { Runtime } from "./runtime.js";

/** OpenCode's entry into iDumb. It reads no file and awaits nothing, so it cannot fail or hold up the start. */
export async function server(input: PluginInput, { skillsFolder }: { skillsFolder?: string } = {}): Promise<Hooks> {
  const runtime = new Runtime(input);
  const work = new WorkWatch(runtime);
  const signals = callSignals(runtime);
  runtime.features.add(
    {
      name: "agents",
      configure: (config) => registerAgents(config, { isLean: isLeanProject(runtime.workspace.root) }),
    },
    slashCommands(runtime, GROUPS),
    systemBlock(runtime),
    userWords(runtime),
    compaction(runtime),
    styleInjection(runtime, skillsFolder),
    styleCompliance(runtime),
    contradictions(runtime),
    signals.guard,
    gate(runtime),
    delegation(runtime, work),
    workflowSteps(runtime),
    todoGuard(runtime),
    // After all that can refuse a call, so that it never tracks a refused one.
    work,
    anchorTool(runtime),
    languages(runtime),
    buildErrors(runtime),
    todoTool(runtime),
    stateTool(runtime),
    signals.notes,
    checkpoints(runtime),
    // After all that rewrite a part, since its cuts are offsets into the stored text.
    pruning(runtime),
    housekeeping(runtime),
    heartbeat(runtime),
  );
  return connect(runtime);
}
