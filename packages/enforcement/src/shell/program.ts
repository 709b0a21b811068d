import { applyBuiltin } from "./builtins.js";
import { exportVariable, isToolFolder, judgeVariable } from "./environment.js";
import { Unparsable } from "./limits.js";
import { assignKnown, rehearseProgram, setParameters } from "./rehearsal/programs.js";
import { CHECK, INLINE, READS, type Run, UNKNOWN, type Verdict, writes } from "./rule.js";
import { absolute, enter, fork, type Scope, spend, type Trace } from "./scope.js";
import { programName } from "./system.js";
import { RULES } from "./table/index.js";
import { isToldToRewrite, judgeScriptFile } from "./tasks.js";
import { GLOB, hasMarks, shown } from "./text.js";
import type { Step } from "./types.js";

const TRUSTED_FOLDER =
  /^((.*\/)?(node_modules\/\.bin|(\.?env|[\w.-]*venv[\w.-]*)\/(bin|Scripts)|vendor\/bin)\/|(\.\/)?(?=(gradlew|mvnw)$)|(\.\/)?bin\/(?=(rails|rake|rspec|rubocop)$))[^/]+$/;
const HAS_SUBCOMMAND_HELP = /^(gh|npm|pnpm|pip3?|uv|poetry|cargo|kubectl|helm)$/;
/** These run no script of the project's by name, so `--help` after any subcommand only prints. */
const HAS_HELP_THROUGHOUT =
  /^(docker|podman|netlify|wrangler|supabase|firebase|prisma|shadcn|expo|eas|gcloud|az|claude|codex|opencode|playwright|ruff|biome|dotnet|flutter)$/;
/** After one of these, `--help` belongs to another program, as in `docker create alpine --help`. */
const PASSES_HELP_ON = /(^| )(-|run|exec|x |dlx)|^(create|debug|unshare) /;
const POSIX_SHELLS = new Set(["sh", "bash", "zsh", "dash", "ksh"]);
const SAME_SHELL = new Set(["eval", "command", "builtin", "time", "noglob", "nocorrect", "repeat"]);

export function toStep(verdict: Verdict, scope: Scope, words: string[], spellings: string[]): Step {
  const named = [
    ...(verdict.paths ?? []).map((word) => ({ word, isTree: false })),
    ...(verdict.trees ?? []).map((word) => ({ word, isTree: true })),
  ].filter(({ word }) => word !== "");
  const targets = named.flatMap(({ word, isTree }) => {
    const path = absolute(word, scope);
    if (path === undefined) return [];

    const isGlob = word.includes(GLOB);
    const isDeepGlob = isGlob && path.includes("**") && (scope.isZsh || scope.hasGlobstar);
    return [{ path, isTree, isGlob, ...(isDeepGlob && { isDeepGlob }) }];
  });
  const isHidden = verdict.isHidden ?? (verdict.effect !== "reads" && named.length === 0);
  return {
    words,
    spellings: [...new Set(spellings)],
    cwd: scope.cwd,
    effect: verdict.effect,
    reason: `${words[0]?.slice(0, 80) ?? "the command"} ${verdict.reason}`,
    ...(verdict.kind && { kind: verdict.kind }),
    // `TMPDIR` would send `mktemp` elsewhere.
    ...(verdict.isIncidental && scope.exported?.TMPDIR === undefined && { isIncidental: true }),
    ...(scope.isCwdAssumed && targets.length > 0 && { isCwdAssumed: true }),
    targets,
    hasHiddenTargets: isHidden || targets.length < named.length,
  };
}

/** The plugin's own command line has one name, however it is started. */
function ownCommand(words: string[]): string[] {
  const [program = "", script = ""] = words;
  if (/^@idumb\/opencode-plugin(@[^/]*)?$/.test(program)) return ["idumb", ...words.slice(1)];
  const isOwn =
    /(^|[\\/])(node|bun)(\.exe)?$/.test(program) &&
    /(^|\/)(opencode-plugin|idumb|idumb-plugin|\.idumb\/plugin)\/dist\/cli\.js$/.test(script.replaceAll("\\", "/"));
  return isOwn ? ["idumb", ...words.slice(2)] : words;
}

function judge(program: string, name: string, args: string[], input: string | undefined): Verdict {
  if (hasMarks(program)) return { ...INLINE, reason: "names a program that cannot be seen" };

  const folder = program.slice(0, program.lastIndexOf("/"));
  if (program.includes("/") && !TRUSTED_FOLDER.test(program) && !isToolFolder(folder)) {
    return judgeScriptFile([program, ...args]);
  }

  const rule = RULES.get(name) ?? RULES.get(name.replace(/(?<=^python|^pip)3[.\d]*$/, ""));
  if (!rule) return UNKNOWN;
  const verdict = rule(args, input);
  const asksAboutItself = args.length === 1 && /^--(version|help)$/.test(args[0] ?? "");
  const hasHelp = HAS_HELP_THROUGHOUT.test(name) || (HAS_SUBCOMMAND_HELP.test(name) && verdict.effect === "writes");
  const asksAboutSubcommand =
    hasHelp && /^([a-z-]+ ){1,2}--help$/.test(args.join(" ")) && !PASSES_HELP_ON.test(args.slice(0, -1).join(" "));
  return asksAboutItself || (asksAboutSubcommand && !verdict.runs) ? READS : verdict;
}

/** A program as it was written, with `/` between folders, and without the `=` by which zsh looks one up. */
function programPath(word: string, { system, isZsh }: Scope): string {
  const path = system.isWindows ? word.replaceAll("\\", "/") : word;
  return isZsh ? path.replace(/^=(?=\w)/, "") : path;
}

/** The standard input and the variables that the line gives to a program. */
function givenTo(
  { piped, inputFile, exported }: Scope,
  redirected: string | undefined,
): Pick<Step, "input" | "inputFile" | "environment"> {
  const input = redirected ?? piped;
  const variables = Object.entries(exported ?? {}).map(([name, value]) => [name, shown(value)]);

  return {
    ...(input !== undefined && { input: shown(input) }),
    ...(inputFile !== undefined && { inputFile }),
    ...(exported && { environment: Object.fromEntries(variables) }),
  };
}

/** Code that is piped into a shell. The shell's own step stays, since the text is only what the line seems to print. */
function pipedCode(name: string, args: string[], redirected: string | undefined, { piped }: Scope): Run[] {
  if (piped === undefined || redirected !== undefined || !POSIX_SHELLS.has(name)) return [];

  return RULES.get(name)?.(args, piped).runs ?? [];
}

/** Code that a program is handed may not parse, and the line around it still goes on. */
function walkInnerCode(code: string, scope: Scope, trace: Trace): void {
  const { depth, wrappers } = trace;

  try {
    trace.walkCode(code, scope);
  } catch (error) {
    if (!(error instanceof Unparsable)) throw error;

    Object.assign(trace, { depth, wrappers });
    trace.steps.push({ ...toStep({ ...UNKNOWN, kind: "unreadable" }, scope, [], []), reason: error.message });
  }
}

/** A program that starts a command elsewhere is as harmless as that command, whose own steps are not kept. */
function judgeRemote(verdict: Verdict, scope: Scope, trace: Trace, input: string | undefined): Verdict {
  const { remote } = verdict;
  if (!remote || trace.rehearsal) return verdict;

  const firstStep = trace.steps.length;
  const inner = { ...fork(scope, trace), variables: new Map<string, string>(), cwd: undefined };

  trace.depth++;
  if ("code" in remote) walkInnerCode(remote.code, inner, trace);
  else runProgram(["env", ...remote.words], inner, trace, input);
  trace.depth--;

  const others = trace.steps.splice(firstStep).filter((step) => step.effect !== "reads");
  if (others.length === 0) return { ...verdict, ...READS };

  const isCheck = verdict.isRemoteCheckAllowed && others.every((step) => step.kind === "check");
  return isCheck ? { ...verdict, ...CHECK } : verdict;
}

/** Adds the steps of one program, and of those that it starts. */
export function runProgram(written: string[], scope: Scope, trace: Trace, input?: string): void {
  const line = shown(written.join(" "));
  spend(
    trace,
    line.length + 10 * (written.length + trace.wrappers.length + Object.keys(scope.exported ?? {}).length) + 200,
  );
  const [given = "", ...args] = ownCommand(written);
  const program = programPath(given, scope);
  const name = programName(shown(program), scope.system);
  const words = [name, ...args.map(shown)];
  const judged = judgeRemote(judge(program, name, args, input), scope, trace, input);
  const rewrites = judged.kind === "check" && isToldToRewrite(args, scope.exported);
  const verdict = rewrites ? writes("is told to rewrite files", { plain: judged.plain ?? args }) : judged;
  const outer = trace.wrappers;
  const spellings = [...outer, line, words.join(" "), shown([name, ...(verdict.plain ?? args)].join(" "))];
  const cwd = verdict.folder === undefined ? scope.cwd : enter(verdict.folder, scope);
  spend(trace, (cwd?.length ?? 0) * ((verdict.paths?.length ?? 0) + (verdict.trees?.length ?? 0)));
  const firstStep = trace.steps.length;
  const addStep = (): void => {
    const step = toStep(verdict, { ...scope, cwd }, words, spellings);
    trace.steps.push({ ...step, ...givenTo(scope, input) });
  };
  if (!verdict.isWrapper) addStep();

  const { rehearsal } = trace;
  const started = { name, args, verdict, input: input ?? scope.piped };
  const outcome = rehearsal && rehearseProgram(started, scope, rehearsal);

  // After a `cd` that fails, the rest of the line runs where it was.
  if (outcome?.succeeds !== false || rehearsal?.stopsOnError) applyBuiltin(program, args, scope, trace);
  if (rehearsal) assignKnown(started, scope);

  trace.depth++;
  trace.wrappers = verdict.isWrapper ? [...new Set(spellings)] : outer;
  for (const run of outcome?.runs ?? verdict.runs ?? pipedCode(name, args, input, scope)) {
    const inner = SAME_SHELL.has(name) ? scope : { ...fork(scope, trace), cwd };
    if ("code" in run) {
      if (inner !== scope) inner.variables = childVariables(scope, run.parameters ?? []);
      if (inner !== scope && rehearsal) setParameters(run.parameters?.slice(1) ?? [], inner.variables);
      if (POSIX_SHELLS.has(name)) inner.isZsh = name === "zsh";
      if (inner !== scope && !verdict.runs) inner.piped = undefined;

      if (run.shell) trace.guessCode(run.code, run.shell, inner);
      else walkInnerCode(run.code, inner, trace);
      continue;
    }
    if (run.folder !== undefined) inner.cwd = enter(run.folder, { ...scope, cwd });
    const start = run.words.findIndex((word) => !/^\w+=/.test(word));
    for (const setting of run.words.slice(0, Math.max(start, 0))) {
      const equals = setting.indexOf("=");
      judgeVariable(setting.slice(0, equals), setting.slice(equals + 1), inner, trace);
      exportVariable(setting.slice(0, equals), setting.slice(equals + 1), inner);
    }
    if (start >= 0) runProgram(run.words.slice(start), inner, trace, input);
  }
  if (trace.steps.length === firstStep) addStep();
  if (rehearsal) rehearsal.succeeded = outcome?.succeeds;
  trace.wrappers = outer;
  trace.depth--;
}

/** A new shell is taken to know only its home and its parameters. */
function childVariables(scope: Scope, parameters: string[]): Map<string, string> {
  const variables = new Map(parameters.slice(0, 10).map((value, i) => [String(i), value]));
  const home = scope.variables.get("HOME");
  return home === undefined ? variables : variables.set("HOME", home);
}
