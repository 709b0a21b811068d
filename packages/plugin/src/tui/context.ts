import { Workspace } from "@idumb/core";
import { type Context, openProject, type Project } from "@idumb/engine";
import { rootOf } from "../opencode1/project.js";
import type { TuiApi } from "./host.js";

export type ContextOf = (session: string | undefined) => Context;

/** The TUI's door onto the actions. The project is looked up at each use, since the host learns it after start-up. */
export function contextsOf({ state }: TuiApi): ContextOf {
  let project: Project | undefined;
  return (session) => {
    const root = rootOf(state.path);
    if (project?.workspace.root !== root) project = openProject(new Workspace(root));
    const lineage: string[] = [];
    for (let id = session; id && !lineage.includes(id); id = state.session.get(id)?.parentID) lineage.push(id);
    return { ...project, invokedVia: "slash", lineage };
  };
}
