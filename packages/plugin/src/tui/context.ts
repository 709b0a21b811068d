import { Workspace } from "@idumb/core";
import { type Context, openProject, type Project } from "@idumb/engine";
import type { TuiHost } from "./host.js";

export type ContextOf = (session: string | undefined) => Context;

/** What the actions need to run from the TUI. The project is looked up at each use, since the open one can change. */
export function contextsOf(host: TuiHost): ContextOf {
  let project: Project | undefined;

  return (session) => {
    const root = host.rootOf(session);
    if (project?.workspace.root !== root) project = openProject(new Workspace(root));

    return { ...project, invokedVia: "slash", lineage: lineageOf(host, session) };
  };
}

/** The session, then its parent, and so on up. */
function lineageOf(host: TuiHost, session: string | undefined): string[] {
  const lineage: string[] = [];

  for (let id = session; id && !lineage.includes(id); id = host.parentOf(id)) lineage.push(id);
  return lineage;
}
