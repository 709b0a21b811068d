import { realpathSync } from "node:fs";
import { homedir } from "node:os";
import { type AnchorsByScope, inForce } from "@idumb/anchors";
import { type Anchor, runProgram } from "@idumb/core";
import { type Actor, type Call, type Situation as GateFacts, type Place, sweeps } from "@idumb/enforcement";
import { tasksInProgress } from "../actions/tasks/board.js";
import type { Project } from "../project.js";

export function placeOf(root: string, cwd: string): Place {
  return { root: realpathSync.native(root), cwd: realpathSync.native(cwd), home: homedir() };
}

interface Known {
  place: Place;
  call: Call | undefined;
  /** The calling agent, then those above it. */
  chain: readonly Actor[];
  anchors: AnchorsByScope;
  canAskAboutStyles: boolean;
}

/** Reads what the gate's rules need. With `onUnreadable`, a TODO.md that cannot be read counts as having a task. */
export async function gatherFacts(
  project: Project,
  { place, call, chain, anchors, canAskAboutStyles }: Known,
  onUnreadable?: (error: unknown) => undefined,
): Promise<GateFacts> {
  const { settings } = project.workspace;

  const needsTask = settings.governance.level === "strict" || chain[0]?.role === "coordinator";
  const tasks = needsTask ? await tasksInProgress(project).catch(onUnreadable) : undefined;

  const couldLoseAnchors = anchors.project.length > 0 && call !== undefined && canSweep(call, place);

  return {
    place,
    settings,
    chain,
    lacksTask: tasks?.length === 0,
    rules: rulesIn(anchors),
    hasAnchors: anchors.project.length + anchors.local.length > 0,
    uncommitted: couldLoseAnchors ? await gitStateOfAnchors(place.root) : undefined,
    promptsForStyles: canAskAboutStyles,
  };
}

/** Whether the call is a git command that could take uncommitted files away. */
function canSweep({ acts }: Call, { root }: Place): boolean {
  return acts.some((act) => sweeps(act, "modified", root) || sweeps(act, "untracked", root));
}

async function gitStateOfAnchors(root: string): Promise<GateFacts["uncommitted"]> {
  const args = ["--no-optional-locks", "status", "--porcelain", "-uall", "--", ".idumb/brain/anchors.json"];
  const { stdout } = await runProgram("git", args, { cwd: root, timeoutMs: 5000 });

  if (stdout === "") return undefined;
  return stdout.startsWith("??") ? "untracked" : "modified";
}

/** The anchors that are enforced. An agent's notes for its session can hide none of them. */
function rulesIn(anchors: AnchorsByScope): Anchor[] {
  const session = anchors.session.filter(({ author }) => author === "user");
  return inForce({ ...anchors, session }).filter((anchor) => anchor.denyCommands?.length || anchor.denyPaths?.length);
}
