import { delimiter, join, posix } from "node:path";
import * as z from "zod";
import type { ProjectCheck } from "./check.js";
import { detectChecks } from "./detect.js";
import { has } from "./files.js";
import { isRealScript, membersOf, scriptsIn } from "./javascript.js";
import { type CheckLimits, type CheckResult, labelOf, type Runnable, runAll } from "./run.js";

const scriptSchema = z.object({ folder: z.string(), name: z.string(), text: z.string() });
const checkSchema = z.object({
  program: z.string(),
  args: z.array(z.string()),
  folder: z.string(),
  manifest: z.string().optional(),
  script: z.string().optional(),
});

/** A project's check as it was at one moment, so that later edits cannot take it away. */
export const checkPlanSchema = z.object({
  /** The user's own command. With it, nothing is detected. */
  command: z.string().optional(),
  checks: z.array(checkSchema),
  /** The scripts of package.json that those run. */
  scripts: z.array(scriptSchema),
});
export type CheckPlan = z.infer<typeof checkPlanSchema>;
type Script = z.infer<typeof scriptSchema>;

/** `command` is the one from the user's settings, if there is one. */
export function planCheck(root: string, command: string | undefined): CheckPlan {
  if (command !== undefined) return { command, checks: [], scripts: scriptsNamedIn(root, ".", command) };

  const checks = detectChecks(root);
  const scripts = checks.flatMap(({ folder, script }) => (script ? scriptsNamedIn(root, folder, script) : []));
  return { checks, scripts };
}

/** The files that define the plan's check, from the project's root. */
export function filesOfPlan({ checks, scripts }: CheckPlan): string[] {
  const manifests = checks.flatMap(({ folder, manifest }) => (manifest ? posix.join(folder, manifest) : []));

  return [...manifests, ...scripts.map(({ folder }) => posix.join(folder, "package.json"))];
}

/**
 * Runs the plan's check, then each script that has changed as it was written before, then any check that the project
 * has gained. So work can add to its check, but not take from it. Never rejects.
 */
export async function runCheckPlan(root: string, plan: CheckPlan, limits: CheckLimits): Promise<CheckResult> {
  for (const check of plan.checks) {
    const removed = removedPartOf(root, check);
    if (!removed) continue;

    const output = `${removed} was there when the work began, and is gone. Put it back.`;
    return { verdict: "failed", command: labelOf(check), output };
  }

  const planned = new Set(plan.checks.map(labelOf));
  const gained = plan.command === undefined ? detectChecks(root).filter((check) => !planned.has(labelOf(check))) : [];
  const configured = plan.command === undefined ? [] : [{ shellCommand: plan.command, folder: "." }];

  const changed = plan.scripts.filter((script) => hasChanged(root, script));
  const earlier = changed.map((script) => asWrittenBefore(root, script));

  return runAll(root, [...configured, ...plan.checks, ...earlier, ...gained], limits);
}

function removedPartOf(root: string, { folder, manifest, script }: ProjectCheck): string | undefined {
  if (!manifest) return undefined;

  const path = posix.join(folder, manifest);
  if (!has(root, path)) return path;

  // A manifest that does not parse is left to the package manager, which names the fault.
  const scripts = scriptsIn(join(root, folder));
  return script && scripts && !isRealScript(scripts.get(script)) ? `The script "${script}" of ${path}` : undefined;
}

function hasChanged(root: string, { folder, name, text }: Script): boolean {
  return has(root, folder) && scriptsIn(join(root, folder))?.get(name) !== text;
}

/** The text is the user's own, from before the work began, and a package manager would give it a shell too. */
function asWrittenBefore(root: string, { folder, name, text }: Script): Runnable {
  const programs = [folder, "."].map((each) => join(root, each, "node_modules", ".bin"));
  const searchPath = [...programs, process.env.PATH].join(delimiter);

  return { shellCommand: text, folder, searchPath, note: `the script "${name}" as it was when the work began` };
}

/** The scripts that a command names, with those that they name in turn, in a package and its workspace's members. */
function scriptsNamedIn(root: string, folder: string, command: string): Script[] {
  const own = scriptsReached(root, folder, command);

  // `pnpm -r test` and `turbo run test` reach the members' scripts of that name.
  const commands = [command, ...own.map(({ text }) => text)].join(" ");
  const inMembers = membersOf(root, folder).flatMap((member) => scriptsReached(root, member, commands));

  return [...own, ...inMembers];
}

function scriptsReached(root: string, folder: string, command: string): Script[] {
  const scripts = scriptsIn(join(root, folder));
  const reached: Script[] = [];

  // A set's iterator also visits what is added on the way.
  const names = new Set(wordsOf(command));
  for (const name of names) {
    const text = scripts?.get(name);
    if (text === undefined || !isRealScript(text)) continue;

    reached.push({ folder, name, text });
    for (const word of [`pre${name}`, `post${name}`, ...wordsOf(text)]) names.add(word);
  }
  return reached;
}

function wordsOf(command: string): string[] {
  return command.split(/[\s;&|()"']+/);
}
