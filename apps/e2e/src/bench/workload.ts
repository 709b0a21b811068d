import { join } from "node:path";

export interface WorkCall {
  tool: "read" | "bash" | "edit";
  args: { filePath?: string; command?: string; [key: string]: unknown };
}

const MODULES = 40;
const COMMANDS: ((file: string) => string)[] = [
  (file) => `grep -n "export" ${file} | head -5`,
  (file) => `git diff --stat -- ${file}`,
  (file) => `wc -l ${file} && ls src | head -3`,
  (file) => `git log --oneline -3 -- ${file}`,
];

export const PROMPT = "Raise the limit in each module under src, and check each change.";

export function moduleText(module: number, limit = 0): string {
  const steps = Array.from({ length: 30 }, (_, at) => `export const step${at} = (n: number) => n * ${module} + ${at};`);
  return `export const limit = ${limit};\n${steps.join("\n")}\n`;
}

/** The `tsconfig.json` gives the project a build, without which `idumb_errors` is not offered. */
export function projectFiles(): Record<string, string> {
  const modules = Array.from({ length: MODULES }, (_, at) => [`src/module${at}.ts`, moduleText(at)]);
  return { "tsconfig.json": '{ "include": ["src"] }\n', ...Object.fromEntries(modules) };
}

/** Reads a module, edits it, checks it in the shell, and moves on. No two calls are alike, since that is a loop. */
export function callAt(root: string, index: number): WorkCall {
  const visit = Math.floor(index / 3);
  const pass = Math.floor(visit / MODULES);
  const file = `src/module${visit % MODULES}.ts`;
  const filePath = join(root, file);
  if (index % 3 === 0) return { tool: "read", args: { filePath, limit: 200 + pass } };
  if (index % 3 === 1)
    return { tool: "edit", args: { filePath, oldString: `limit = ${pass};`, newString: `limit = ${pass + 1};` } };
  const command = COMMANDS[(visit + pass) % COMMANDS.length]?.(file);
  return { tool: "bash", args: { command, description: `Check pass ${pass}` } };
}
