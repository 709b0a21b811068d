import { bash, edit, type Reply, read } from "../harness/index.js";

export const CALLS = 100;
export const PROMPT = "Raise the limit in each module under src, and check each change.";

const MODULES = 40;

export interface WorkCall {
  reply: Reply;
  /** Matches the result of a call that did its work. */
  success: RegExp;
}

const CHECKS: ((file: string) => WorkCall)[] = [
  (file) => ({ reply: bash(`grep -n "export" ${file} | head -5`), success: /^1:export const limit = 1;/ }),
  (file) => ({ reply: bash(`git diff --stat -- ${file}`), success: /1 file changed/ }),
  (file) => ({ reply: bash(`wc -l ${file} && ls src | head -3`), success: /31 src\/module/ }),
  (file) => ({ reply: bash(`git log --oneline -3 -- ${file}`), success: /Start project/ }),
];

/** The `tsconfig.json` gives the project a build, without which `idumb_errors` is not offered. */
export function projectFiles(): Record<string, string> {
  const modules = Array.from({ length: MODULES }, (_, module) => [fileOf(module), textOf(module)]);
  return { "tsconfig.json": '{ "include": ["src"] }\n', ...Object.fromEntries(modules) };
}

/** Reads a module, edits it, checks it in the shell, and moves on. No two calls are alike, since that is a loop. */
export function workCalls(): WorkCall[] {
  const visits = Array.from({ length: MODULES }, (_, module) => {
    const file = fileOf(module);
    return [
      { reply: read(file), success: /export const limit = 0;/ },
      { reply: edit(file, "limit = 0;", "limit = 1;"), success: /^Edit(ed| applied)/ },
      CHECKS[module % CHECKS.length]?.(file) ?? [],
    ].flat();
  });
  return visits.flat().slice(0, CALLS);
}

function fileOf(module: number): string {
  return `src/module${module}.ts`;
}

function textOf(module: number): string {
  const steps = Array.from({ length: 30 }, (_, at) => `export const step${at} = (n: number) => n * ${module} + ${at};`);
  return `export const limit = 0;\n${steps.join("\n")}\n`;
}
