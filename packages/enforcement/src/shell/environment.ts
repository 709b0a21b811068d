import type { Scope, Trace } from "./scope.js";
import { unseen } from "./text.js";

const RUNS_CODE =
  /^(PATH|ENV|BASH_ENV|ZDOTDIR|PS4|PROMPT_COMMAND|SHELL|LD_(PRELOAD|AUDIT|LIBRARY_PATH)|DYLD_\w+|\w*PAGER|\w*EDITOR|VISUAL|\w*BROWSER|\w*ASKPASS|LESS(OPEN|CLOSE)|GIT_(EXTERNAL_DIFF|SSH\w*|EXEC_PATH|CONFIG\w*|PROXY_COMMAND|TRACE\w*)|NODE_OPTIONS|PERL5OPT|RUBYOPT|RIPGREP_CONFIG_PATH|TAR_OPTIONS|RUSTC_WRAPPER)$/;

/** Where toolchains are installed. A program there is what its name says. */
const SYSTEM_TOOLS =
  /^(\/usr(\/local(\/(go|cuda))?|\/lib\/jvm\/\w[\w.-]*)?|(\/opt\/homebrew|\/usr\/local)(\/opt\/\w[\w@.-]*)?|\/snap)?\/s?bin$|^\/usr\/libexec$/;
const PERSONAL_TOOLS =
  /^(\/root|\/(home|Users)\/\w[\w.-]*)\/((\.(cargo|bun|deno|local|volta|foundry|elan|ghcup)|go|flutter|\.nvm\/versions\/node\/v[\d.]+|\.pyenv\/versions\/\w[\w.-]*)\/bin|\.(asdf|pyenv|rbenv|local\/share\/mise)\/shims|\.dotnet(\/tools)?|(Library\/Android\/sdk|Android\/Sdk)\/platform-tools)$/;
const CONDA_TOOLS =
  /^(\/opt|\/root|\/(home|Users)\/\w[\w.-]*)\/\.?((mini|ana)?conda|miniforge)3?(\/envs\/\w[\w.-]*)?\/bin$/;

export const isToolFolder = (folder: string): boolean =>
  [SYSTEM_TOOLS, PERSONAL_TOOLS, CONDA_TOOLS].some((folders) => folders.test(folder));

function isHarmless(name: string, value: string): boolean {
  if (name === "PATH") return value.split(":").every((folder) => folder === unseen("$PATH") || isToolFolder(folder));
  if (name === "NODE_OPTIONS")
    return /^(--(max-old-space-size=\d+|no-warnings|experimental-vm-modules) ?)*$/.test(value);
  if (name.startsWith("GIT_TRACE")) return /^[012]$/.test(value);
  if (name.startsWith("GIT_CONFIG")) return value === "/dev/null" || name === "GIT_CONFIG_NOSYSTEM";
  return !RUNS_CODE.test(name) || /^(|cat|less|more|true|:)$/.test(value);
}

/** Adds a step for a variable that makes programs run other code. */
export function judgeVariable(name: string, value: string, scope: Scope, trace: Trace): void {
  if (isHarmless(name, value)) return;
  trace.steps.push({
    words: [],
    spellings: [],
    cwd: scope.cwd,
    effect: "unknown",
    reason: `${name} can make a program run other code`,
    targets: [],
    hasHiddenTargets: true,
  });
}

export function assign(name: string, value: string, scope: Scope, trace: Trace): void {
  judgeVariable(name, value, scope, trace);
  scope.variables.set(name, value);
  trace.rehearsal?.assigned.add(name);
  if (scope.exported && Object.hasOwn(scope.exported, name)) exportVariable(name, value, scope);
}

export function exportVariable(name: string, value: string, scope: Scope): void {
  scope.exported = { ...scope.exported, [name]: value };
}

export function unexportVariable(name: string, scope: Scope): void {
  const kept = Object.entries(scope.exported ?? {}).filter(([other]) => other !== name);
  scope.exported = kept.length > 0 ? Object.fromEntries(kept) : undefined;
}
