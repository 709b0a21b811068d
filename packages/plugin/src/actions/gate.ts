import { realpathSync } from "node:fs";
import { homedir } from "node:os";
import { AnchorBook, inForce, type Shelves } from "@idumb/anchors";
import { type Anchor, IdumbError, runProgram, type Settings } from "@idumb/core";
import { type Call, judgeCall, type Place, readCall, type Situation, sweeps } from "@idumb/enforcement";
import { isLeanProject } from "@idumb/workflow";
import { registerAgents } from "../agents/index.js";
import { actorOf, promptsForStyles } from "../host/actors.js";
import { readHostConfig } from "../host/config-files.js";
import type { Config } from "../host/types.js";
import type { Context, Outcome } from "./context.js";
import { tasksInProgress } from "./tasks/board.js";

const BUILT_IN_AGENTS = ["build", "plan", "general", "explore"];
const withPatterns = new WeakMap<readonly Anchor[], boolean>();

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
}

/** All that the gate needs to judge a call. A file that cannot be read costs only its own rules. */
export async function situationOf(
  { workspace, lineage }: Context,
  { agents, config, settings, place, call }: Caller,
  onUnreadable?: (error: unknown) => undefined,
): Promise<Situation> {
  const shelves = await new AnchorBook(workspace, lineage).shelves(onUnreadable);
  const chain = agents.map((agent) => actorOf(agent, config, settings));
  const needsTask = settings.governance.level === "strict" || chain[0]?.role === "coordinator";
  return {
    place,
    settings,
    chain,
    lacksTask: needsTask && (await tasksInProgress(workspace).catch(onUnreadable))?.length === 0,
    rules: rulesIn(shelves),
    hasAnchors: shelves.project.length + shelves.local.length > 0,
    uncommitted: shelves.project.length > 0 ? await anchorsAtRisk(place.root, call) : undefined,
    promptsForStyles: promptsForStyles(agents[0] ?? "", config),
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
  const situation = await situationOf(context, { agents: [agent], config, settings, place, call });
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
async function anchorsAtRisk(root: string, { acts }: Call): Promise<Situation["uncommitted"]> {
  if (!acts.some((act) => sweeps(act, "modified", root) || sweeps(act, "untracked", root))) return undefined;
  const args = ["--no-optional-locks", "status", "--porcelain", "-uall", "--", ".idumb/brain/anchors.json"];
  const { stdout } = await runProgram("git", args, { cwd: root, timeoutMs: 5000 });
  return stdout === "" ? undefined : stdout.startsWith("??") ? "untracked" : "modified";
}

const lastRules = { shelves: [] as (readonly Anchor[])[], rules: [] as Anchor[] };

/** This runs on every write and command, so the answer is kept while the files are unchanged. */
function rulesIn(shelves: Shelves): Anchor[] {
  const isRule = (anchor: Anchor): boolean => !!(anchor.denyCommands?.length || anchor.denyPaths?.length);
  const hasRule = (anchors: readonly Anchor[]): boolean =>
    withPatterns.get(anchors) ?? !!withPatterns.set(anchors, anchors.some(isRule)).get(anchors);
  if (!Object.values(shelves).some(hasRule)) return [];
  const session = shelves.session.filter(({ author }) => author === "user");
  const isKnown =
    session.length === 0 && lastRules.shelves[0] === shelves.project && lastRules.shelves[1] === shelves.local;
  if (isKnown) return lastRules.rules;
  const rules = inForce({ ...shelves, session }).filter(isRule);
  if (session.length === 0) Object.assign(lastRules, { shelves: [shelves.project, shelves.local], rules });
  return rules;
}
