import { Workspace } from "@idumb/core";
import { checkCall } from "../actions/check.js";
import { openProject } from "../project.js";
import type { FakeProject } from "./project.js";

/** What `idumb check` says of a shell command, which may hold quotes of any kind. */
export async function checkShell(project: FakeProject, command: string): Promise<{ verdict: string; reason?: string }> {
  const { root, host } = project;
  const agents = await host.agents();
  const context = { ...openProject(new Workspace(root)), directory: root, invokedVia: "cli" as const, lineage: [] };

  const { data } = await checkCall(context, () => agents, "build", { kind: "shell", command });
  return data as { verdict: string; reason?: string };
}
