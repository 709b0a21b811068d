import { realpath } from "node:fs/promises";
import { messageOf, plural, Workspace } from "@idumb/core";
import { type Context, findAll, type Outcome, openProject } from "@idumb/engine";
import { isLeanProject } from "@idumb/plugin";
import type { Check } from "./check.js";
import { checkDepth } from "./depth.js";
import { judgeHost, runOpenCode } from "./host.js";
import { checkLoaded } from "./loaded.js";
import { checkGit, checkLean, optionsFor } from "./programs.js";
import { checkPlugin, checkSidebar } from "./registration.js";

type Result = Check & { name: string; ok: boolean };
type Checker = () => Promise<Check | Check[]>;

/** A check that fails is a finding, and hides no other. */
export async function doctor(caller: Context, installedAt: string): Promise<Outcome> {
  const { root } = caller.workspace;
  // Without the CLI's warnings, which would repeat the findings.
  const context = { ...caller, ...openProject(new Workspace(root)) };
  const start = { root, cwd: process.cwd(), packageFolder: await realpath(installedAt) };

  const host = judgeHost(await runOpenCode(["--version"], optionsFor(context)));
  // With no host to go by, OpenCode 1's configs are checked, since `init` writes them for both.
  const major = host.major ?? 1;

  const checkers: Record<string, Checker> = {
    OpenCode: async () => host.check,
    Plugin: () => checkPlugin(start, major),
    Sidebar: () => checkSidebar(start, major),
    Loaded: () => checkLoaded(host.major, start.cwd, context.signal),
    Nesting: () => checkDepth(start.cwd, major, context.workspace.settings.delegation.maxDepth),
    Settings: async () => checkSettings(context),
    State: () => checkState(context),
    Git: () => checkGit(context),
    ...(isLeanProject(root) && { Lean: () => checkLean(context) }),
  };
  const results = await Promise.all(Object.entries(checkers).map(([name, checker]) => resultsOf(name, checker)));
  const checks = results.flat();
  context.signal?.throwIfAborted();

  const count = checks.filter(({ ok }) => !ok).length;
  const lines = [...checks.flatMap(linesOf), "", count > 0 ? `${plural(count, "finding")}.` : "No findings."];
  return { text: lines.join("\n"), data: { ok: count === 0, checks }, isFinding: count > 0 };
}

async function resultsOf(name: string, checker: Checker): Promise<Result[]> {
  const found = await checker().catch(
    (error: unknown): Check => ({ message: messageOf(error), fix: "Mend that file, or move it away." }),
  );
  return [found].flat().map((check) => ({ name, ok: check.fix === undefined, ...check }));
}

function checkSettings({ workspace }: Context): Check[] {
  const found = workspace.settingsProblems.map((message) => ({ message, fix: "Correct the setting, or remove it." }));
  return found.length > 0 ? found : [{ message: `valid; the level is ${workspace.settings.governance.level}` }];
}

async function checkState(context: Context): Promise<Check[]> {
  const { settingsProblems } = context.workspace;
  const found = (await findAll(context)).filter(({ message }) => !settingsProblems.includes(message));
  return found.length > 0
    ? found.map(({ message, fix }) => ({ message, fix }))
    : [{ message: "anchors, styles and tasks are sound" }];
}

function linesOf({ name, ok, message, fix }: Result): string[] {
  const head = `${ok ? "ok  " : "FAIL"}  ${name.padEnd(10)}`;
  return [head + message, ...(fix ? [`${" ".repeat(head.length)}Fix: ${fix}`] : [])];
}
