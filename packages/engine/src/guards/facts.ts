import { realpathSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import type { AnchorsByScope } from "@idumb/anchors";
import { excerpt, personalFolder, runGit, type Workspace } from "@idumb/core";
import {
  type Actor,
  branchOf,
  type Call,
  type Situation as GateFacts,
  type Place,
  realPathOf,
  sweeps,
} from "@idumb/enforcement";
import { tasksInProgress } from "../actions/tasks/board.js";
import type { Project } from "../project.js";
import { rulesIn } from "./enforced-anchors.js";

export { rulesIn };

export function placeOf(root: string, cwd: string): Place {
  // This is the default of macOS. On its other disks, a rule also covers names that differ from its own only in case.
  const ignoresCase = process.platform === "darwin";

  return {
    root: realpathSync.native(root),
    cwd: realpathSync.native(cwd),
    home: homedir(),
    ignoresCase,
    personalPaths: personalPaths(),
  };
}

/** People link their config folder, or one file in it, to a repository of dotfiles. */
function personalPaths(): string[] {
  const folder = personalFolder();
  const real = [folder, join(folder, "anchors.json"), join(folder, "config.json")].map((path) => realPathOf(path));

  return [folder, ...real];
}

type GitState = GateFacts["uncommitted"];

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

  const sweptState = anchors.project.length > 0 && call ? stateSweptBy(call, place) : undefined;

  const rules = rulesIn(anchors);
  const namesBranch = rules.some((anchor) => anchor.rules?.some(({ onBranch }) => onBranch?.length));

  return {
    place,
    settings,
    chain,
    lacksTask: tasks?.length === 0,
    rules,
    branch: namesBranch ? branchOf(call, place) : undefined,
    hasAnchors: anchors.project.length + anchors.local.length > 0,
    uncommitted: sweptState && (await gitStateOfAnchors(project.workspace, sweptState)),
    promptsForStyles: canAskAboutStyles,
  };
}

/** If the call is a git command that could take uncommitted files away, a state of the files that it takes. */
function stateSweptBy({ acts }: Call, { root }: Place): GitState {
  return (["modified", "untracked"] as const).find((state) => acts.some((act) => sweeps(act, state, root)));
}

/** If git fails, the cause is reported and the anchors count as being in the `assumed` state. */
async function gitStateOfAnchors({ root, onProblem }: Workspace, assumed: GitState): Promise<GitState> {
  const args = ["status", "--porcelain", "-uall", "--", ".idumb/brain/anchors.json"];
  const { code, ending, stdout, stderr } = await runGit(args, { cwd: root, timeoutMs: 5000, env: { LC_ALL: "C" } });
  if (ending === "missing" || stderr.includes("not a git repository")) return undefined;

  if (code !== 0) {
    const cause = ending === "timeout" ? "it ran out of time" : excerpt(stderr, 300);
    onProblem(`git could not tell whether the anchors are committed: ${cause}`);
    return assumed;
  }

  if (stdout === "") return undefined;
  return stdout.startsWith("??") ? "untracked" : "modified";
}
