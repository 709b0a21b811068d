import { realpathSync } from "node:fs";
import { homedir } from "node:os";
import { AnchorBook, inForce, type Scope, type Shelves } from "@idumb/anchors";
import { type Anchor, IdumbError, runProgram, type Settings, type Workspace } from "@idumb/core";
import { type Actor, type Call, judgeCall, type Place, readCall, type Situation, sweeps } from "@idumb/enforcement";
import { isLeanProject } from "@idumb/workflow";
import { registerAgents } from "../agents/index.js";
import { actorOf, promptsForStyles } from "../host/actors.js";
import { readHostConfig } from "../config/config-files.js";
import type { Config } from "../host/types.js";
import { isSameList } from "../lists.js";
import type { Context, Outcome } from "./context.js";
import { tasksInProgress } from "./tasks/board.js";

const BUILT_IN_AGENTS = ["build", "plan", "general", "explore"];

export function placeOf(root: string, cwd: string): Place {
  return { root: realpathSync.native(root), cwd: realpathSync.native(cwd), home: homedir() };
}

interface Caller {
  /** The calling agent, then those above it. */
  agents: readonly string[];
  config: Config;
  settings: Settings;
  place: Place;
  call: Call;
  shelves: Shelves;
}

/** All that the gate needs to judge a call. A TODO.md that cannot be read counts as having a task. */
export async function situationOf(
  workspace: Workspace,
  { agents, config, settings, place, call, shelves }: Caller,
  onUnreadable?: (error: unknown) => undefined,
): Promise<Situation> {
  const chain = agents.map((agent) => knownActor(agent, config, settings));
  const needsTask = settings.governance.level === "strict" || chain[0]?.role === "coordinator";
  return {
    place,
    settings,
    chain,
    lacksTask: needsTask && (await tasksInProgress(workspace).catch(onUnreadable))?.length === 0,
    rules: rulesIn(shelves),
    hasAnchors: shelves.project.length + shelves.local.length > 0,
    uncommitted: shelves.project.length > 0 && canSweep(call, place) ? await stateOfAnchors(place.root) : undefined,
    promptsForStyles: !!chain[0] && promptsForStyles(chain[0]),
  };
}

/** What the gate would do with a shell command. Nothing is run. */
export async function checkCommand(context: Context, agent: string, command: string): Promise<Outcome> {
  const { root, settings } = context.workspace;
  const warnings: string[] = [];
  const config = readHostConfig(root, process.cwd(), (problem) => warnings.push(`Warning: ${problem}`));
  registerAgents(config, { isLean: isLeanProject(root) });
  const known = [...BUILT_IN_AGENTS, ...Object.keys(config.agent ?? {}), ...Object.keys(settings.roles)];
  if (!known.includes(agent)) warnings.push(`Note: no config file defines an agent named ${agent}.`);
  if (command.trim() === "") throw new IdumbError("usage", "The command is empty.");

  const place = placeOf(root, process.cwd());
  const call = readCall("bash", { command }, place, settings.gate) ?? { tool: "bash", acts: [] };
  const shelves = await new AnchorBook(context.workspace, context.lineage).shelves();
  const situation = await situationOf(context.workspace, { agents: [agent], config, settings, place, call, shelves });
  const refusal = judgeCall(call, situation);
  const { level } = settings.governance;
  const role = situation.chain[0]?.role;
  const allowed = !refusal || level === "observe";
  const steps = call.acts.map(({ words, effect, reason }) => ({ command: words.join(" "), effect, reason }));
  const notes = steps.flatMap(({ effect, reason }) => (effect === "reads" ? [] : [`  ${effect}: ${reason}`]));
  const lines = [
    `${allowed ? "Allowed" : "Refused"} for ${agent} (${role})${notes.length === 0 && !refusal ? ": it only reads." : "."}`,
    ...(refusal && allowed ? ["governance.level is observe, so this is only recorded:"] : []),
    ...(refusal ? [refusal.message] : notes.slice(0, 10)),
    ...warnings,
  ];
  const why = refusal && { code: refusal.code, reason: refusal.reason, next: refusal.next };
  return { text: lines.join("\n"), data: { allowed, agent, role, level, ...why, steps }, isFinding: !allowed };
}

/** Git is asked only when the call could sweep the anchors away. */
function canSweep({ acts }: Call, { root }: Place): boolean {
  return acts.some((act) => sweeps(act, "modified", root) || sweeps(act, "untracked", root));
}

async function stateOfAnchors(root: string): Promise<Situation["uncommitted"]> {
  const args = ["--no-optional-locks", "status", "--porcelain", "-uall", "--", ".idumb/brain/anchors.json"];
  const { stdout } = await runProgram("git", args, { cwd: root, timeoutMs: 5000 });
  return stdout === "" ? undefined : stdout.startsWith("??") ? "untracked" : "modified";
}

const actors = new WeakMap<Config, { settings: Settings; byName: Map<string, Actor> }>();

/** The host's config is final by the time of a tool call. */
function knownActor(agent: string, config: Config, settings: Settings): Actor {
  let known = actors.get(config);
  if (known?.settings !== settings) {
    known = { settings, byName: new Map() };
    actors.set(config, known);
  }
  const actor = known.byName.get(agent) ?? actorOf(agent, config, settings);
  known.byName.set(agent, actor);
  return actor;
}

let latest: { shelves: Shelves; rules: Anchor[] } | undefined;

/** This runs on every write and command, so the answer is kept while the anchors are the same. */
function rulesIn({ project, local, session }: Shelves): Anchor[] {
  const shelves = { project, local, session: session.filter(({ author }) => author === "user") };
  const isKept = (scope: Scope): boolean => !!latest && isSameList(shelves[scope], latest.shelves[scope]);
  if (latest && isKept("project") && isKept("local") && isKept("session")) return latest.rules;
  const hasRules = Object.values(shelves).some((anchors) => anchors.some(isRule));
  latest = { shelves, rules: hasRules ? inForce(shelves).filter(isRule) : [] };
  return latest.rules;
}

function isRule({ denyCommands, denyPaths }: Anchor): boolean {
  return !!(denyCommands?.length || denyPaths?.length);
}
