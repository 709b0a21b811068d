import { resolve } from "node:path";
import { AnchorBook } from "@idumb/anchors";
import { type Keep, plural, type Shell, type ToolUse } from "@idumb/core";
import { readToolUse } from "@idumb/enforcement";
import { actorOf } from "../actors.js";
import { gatherFacts, placeOf } from "../guards/facts.js";
import { judge } from "../guards/index.js";
import type { Agents } from "../host.js";
import { isEnforcing } from "../level.js";
import { isObjection, lifted, strictest, type Verdict } from "../verdict.js";
import type { Context, Outcome } from "./context.js";

const MAX_STEPS_SHOWN = 10;

const HEADINGS: Record<Verdict["kind"], string> = {
  allow: "Allowed",
  save: "Allowed",
  ask: "Asks you",
  deny: "Refused",
};

/** Reads the host's agents and shell from its files, for when no host is running. `onProblem` is told of a file it skips. */
export type AgentReader = (
  root: string,
  cwd: string,
  onProblem: (message: string) => void,
) => Agents & { shell?: Shell };

/** The call to judge. A write with no `content` is an edit. */
export type Question =
  | { kind: "shell"; command: string }
  | { kind: "write"; path: string; content: string | undefined }
  | { kind: "read"; path: string };

/** What the guards would do with a call outside any session. Nothing is run, and nothing is saved. */
export async function checkCall(
  context: Context,
  readAgents: AgentReader,
  agent: string,
  question: Question,
): Promise<Outcome> {
  const { root, settings, secrets } = context.workspace;
  const cwd = context.directory ?? process.cwd();

  const warnings: string[] = [];
  const agents = readAgents(root, cwd, (problem) => warnings.push(`Warning: ${problem}`));
  const isKnown = agents.has(agent) || Object.hasOwn(settings.roles, agent);
  if (!isKnown) warnings.push(`Note: no config file defines an agent named ${agent}.`);

  const place = placeOf(root, cwd);
  const use = useOf(question, place.cwd, agents.shell);
  const call = readToolUse(use, place, settings.gate);
  const profile = agents.profileOf(agent);
  const actor = actorOf(agent, profile, settings);
  const anchors = await new AnchorBook(context.workspace, context.lineage).byScope();
  const known = { place, call, chain: [actor], anchors, canAskAboutStyles: false };
  const facts = { ...(await gatherFacts(context, known)), hasTool: profile.hasTool };

  const verdicts = await judge(use, { settings, secrets, callers: [], call, facts }, (error) => {
    throw error;
  });
  const judged = strictest(verdicts);
  const refusal = isObjection(judged) ? judged.refusal : undefined;
  const verdict = isEnforcing(settings) ? judged : lifted(judged);
  const allowed = !isObjection(verdict);

  const steps = (call?.acts ?? []).map(({ words, effect, reason }) => ({ command: words.join(" "), effect, reason }));
  const effects = steps
    .filter(({ effect }) => effect !== "reads")
    .map(({ effect, reason }) => `  ${effect}: ${reason}`);
  const ending = effects.length === 0 && !refusal ? ": it only reads." : ".";

  const { level } = settings.governance;
  const lines = [
    `${HEADINGS[verdict.kind]} for ${agent} (${actor.role})${ending}`,
    ...(verdict.kind === "save" ? [`A copy of ${sizeOf(verdict.keep)} is kept first.`] : []),
    ...(refusal && allowed ? [`governance.level is ${level}, so this is only recorded:`] : []),
    ...(refusal ? [refusal.message] : effects.slice(0, MAX_STEPS_SHOWN)),
    ...warnings,
  ];
  const why = refusal && { code: refusal.code, reason: refusal.reason, next: refusal.next };
  const data = { allowed, verdict: verdict.kind, agent, role: actor.role, level, ...why, steps };

  return { text: lines.join("\n"), data, isFinding: !allowed };
}

function useOf(question: Question, cwd: string, shell: Shell | undefined): ToolUse {
  const { kind, ...input } = question;
  const named = { tool: kind, input };

  if (question.kind === "shell") {
    return { ...named, kind: "shell", command: question.command, cwd, background: false, shell };
  }

  const path = resolve(cwd, question.path);
  if (question.kind === "read") return { ...named, kind: "read", paths: [path] };
  return { ...named, kind: "write", changes: [{ path, isSeenByHost: false, content: question.content }] };
}

function sizeOf({ paths, commits }: Keep): string {
  const files = paths.length > 0 ? [plural(paths.length, "file")] : [];
  return [...files, ...commits.map(({ kind, name }) => `${kind === "commits" ? "commits of" : kind} ${name}`)].join(
    ", ",
  );
}
