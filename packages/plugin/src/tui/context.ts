import { findRoot, Workspace } from "@idumb/core";
import type { Context } from "../actions/context.js";
import type { TuiApi } from "./host.js";

export type ContextOf = (session: string | undefined) => Context;

/** The TUI's door onto the actions. The project is looked up at each use, since the host learns it after start-up. */
export function contextsOf({ state }: TuiApi): ContextOf {
  let workspace: Workspace | undefined;
  return (session) => {
    const { worktree, directory } = state.path;
    // Outside git, the host gives `/` as the worktree.
    const root = worktree && worktree !== "/" ? worktree : findRoot(directory);
    if (workspace?.root !== root) workspace = new Workspace(root);
    const lineage: string[] = [];
    for (let id = session; id && !lineage.includes(id); id = state.session.get(id)?.parentID) lineage.push(id);
    return { workspace, door: "slash", lineage };
  };
}
