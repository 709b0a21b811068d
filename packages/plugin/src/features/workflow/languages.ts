import { isLeanProject, stepOfAgent } from "@idumb/workflow";
import { activeTask, tasksInProgress } from "../../actions/tasks/board.js";
import { specialistFor } from "../../actions/tasks/steps.js";
import type { Feature } from "../../feature.js";
import { actorOf } from "../../host/actors.js";
import { registerLeanServer } from "../../host/lean-server.js";
import type { Runtime } from "../../runtime.js";

/** Sends a coordinator's generic delegation to the agent for its task's language. */
export function languages(runtime: Runtime): Feature {
  const { workspace } = runtime;
  return {
    name: "language routing",

    configure(config) {
      if (isLeanProject(workspace.root)) registerLeanServer(config);
    },

    async route({ session, agent, args, isUsers }) {
      const step = stepOfAgent(String(args.subagent_type));
      if (!step || isUsers || actorOf(agent, runtime.config, workspace.settings).role !== "coordinator")
        return undefined;
      const context = await runtime.contextOf(session.id, "tool");
      const mentioned = Number(/\btask\s{1,3}#?(\d+)/i.exec(`${args.description} ${args.prompt}`)?.[1]);
      const task =
        (await tasksInProgress(workspace)).find(({ number }) => number === mentioned) ?? (await activeTask(context));
      return task && specialistFor(context, step, task);
    },
  };
}
