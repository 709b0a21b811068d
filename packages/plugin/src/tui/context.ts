import { Workspace } from "@idumb/core";
import type { Context } from "../actions/context.js";
import { rootOf } from "../host/project.js";
import type { TuiApi } from "./host.js";

export type ContextOf = (session: string | undefined) => Context;

/** The TUI's door onto the actions. The project is looked up at each use, since the host learns it after start-up. */
export function contextsOf({ state }: TuiApi): ContextOf {
  let workspace: Workspace | undefined;
  return (session) => {
    const root = rootOf(state.path);
    if (workspace?.root !== root) workspace = new Workspace(root);
    const lineage: string[] = [];
    for (let id = session; id && !lineage.includes(id); id = state.session.get(id)?.parentID) lineage.push(id);
    return { workspace, door: "slash", lineage };
  };
}
