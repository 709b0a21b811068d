import { AnchorBook } from "@idumb/anchors";
import { IdumbError, type Shell, type ToolUse } from "@idumb/core";
import { readToolUse } from "@idumb/enforcement";
import { actorOf } from "../actors.js";
import { gatherFacts, placeOf } from "../guards/facts.js";
import { judge } from "../guards/index.js";
import type { Agents } from "../host.js";
import { isEnforcing } from "../level.js";
import type { Context, Outcome } from "./context.js";

const MAX_STEPS_SHOWN = 10;

/** Reads the host's agents and shell from its files, for when no host is running. `onProblem` is told of a file it skips. */
export type AgentReader = (
  root: string,
  cwd: string,
  onProblem: (message: string) => void,
) => Agents & { shell?: Shell };

/** What the guards would do with a shell command. Nothing is run. */
export async function checkCommand(
  context: Context,
  readAgents: AgentReader,
  agent: string,
  command: string,
): Promise<Outcome> {
  const { root, settings } = context.workspace;
  const cwd = process.cwd();
  if (command.trim() === "") throw new IdumbError("usage", "The command is empty.");

  const warnings: string[] = [];
  const agents = readAgents(root, cwd, (problem) => warnings.push(`Warning: ${problem}`));
  const isKnown = agents.has(agent) || Object.hasOwn(settings.roles, agent);
  if (!isKnown) warnings.push(`Note: no config file defines an agent named ${agent}.`);

  const place = placeOf(root, cwd);
  const use: ToolUse = {
    kind: "shell",
    tool: "shell",
    input: { command },
    command,
    cwd: place.cwd,
    background: false,
    shell: agents.shell,
  };
  const call = readToolUse(use, place, settings.gate);
  const profile = agents.profileOf(agent);
  const actor = actorOf(agent, profile, settings);
  const anchors = await new AnchorBook(context.workspace, context.lineage).byScope();
  const known = { place, call, chain: [actor], anchors, canAskAboutStyles: false };
  const facts = { ...(await gatherFacts(context, known)), hasTool: profile.hasTool };

  const verdict = await judge(use, { settings, callers: [], call, facts }, (error) => {
    throw error;
  });
  const refusal = verdict.kind === "allow" ? undefined : verdict.refusal;
  const allowed = !refusal || !isEnforcing(settings);

  const steps = (call?.acts ?? []).map(({ words, effect, reason }) => ({ command: words.join(" "), effect, reason }));
  const effects = steps
    .filter(({ effect }) => effect !== "reads")
    .map(({ effect, reason }) => `  ${effect}: ${reason}`);
  const ending = effects.length === 0 && !refusal ? ": it only reads." : ".";

  const { level } = settings.governance;
  const lines = [
    `${allowed ? "Allowed" : "Refused"} for ${agent} (${actor.role})${ending}`,
    ...(refusal && allowed ? [`governance.level is ${level}, so this is only recorded:`] : []),
    ...(refusal ? [refusal.message] : effects.slice(0, MAX_STEPS_SHOWN)),
    ...warnings,
  ];
  const why = refusal && { code: refusal.code, reason: refusal.reason, next: refusal.next };
  const data = { allowed, agent, role: actor.role, level, ...why, steps };

  return { text: lines.join("\n"), data, isFinding: !allowed };
}
