// Programs that run a project's own tasks, which are known by their names.

import { options } from "../shell/rule.js";
import { list } from "../shell/text.js";
import { narrows } from "./arguments.js";
import { coverageOfName, type Named, namesOtherWork } from "./names.js";
import type { CheckKind } from "./types.js";

/** What a task runner is asked to do. */
export interface TaskRequest {
  /** What the names say that it checks. Empty when they say nothing. */
  named: Named[];
  /** It is limited to some packages, or its tasks are handed files or test names. */
  isNarrow: boolean;
  /** It installs, serves or only shows something, even if it builds on the way. */
  isOtherWork: boolean;
  /** For a package manager: the words after its options, which may start a program and no script. */
  command?: string[];
}

interface Runner {
  valued?: string;
  /** The options that pick packages or tests. */
  filters?: string;
  /** With one of these it runs nothing. */
  dry?: string;
  /** Every operand is a task. Otherwise the first is, and the rest are its arguments. */
  takesMany?: boolean;
  /** The task that it runs when none is named. */
  usual?: string;
  /** Options whose values are tasks. */
  taskOptions?: string;
  /** Tasks with a fixed meaning. */
  builtIn?: [RegExp, CheckKind[]][];
}

const ALL: CheckKind[] = ["types", "build", "test"];
const COMPILE: CheckKind[] = ["types", "build"];
const MANAGERS = /^(npm|pnpm|yarn|bun)$/;
const MANAGER: Runner = { valued: "--loglevel --reporter --workspace-concurrency -C --dir --prefix --cwd" };
const MANAGERS_OWN = /^(i|ci|add|remove|rm|uninstall|rebuild|pack|version|link|audit|upgrade)$/;

const ROWS: [string, Runner][] = [
  ["npm", { ...MANAGER, filters: "-w --workspace" }],
  ["pnpm yarn bun", { ...MANAGER, filters: "-F --filter --include --from" }],
  [
    "make gmake ninja",
    {
      valued: "-f --file -I",
      filters: "-C --directory",
      dry: "-n -q -t -v -p --just-print",
      takesMany: true,
      usual: "build",
      builtIn: [[/^all$/, ["build"]]],
    },
  ],
  ["just task mage invoke inv poe", { valued: "-f --justfile -d --dir -t --taskfile", dry: "-n -l --show --dry" }],
  ["mise composer deno hatch pdm pixi rye pipenv devbox moon", { valued: "-C --cd -d --working-dir -e" }],
  ["rake rails gulp grunt ant run-s run-p npm-run-all", { valued: "-f", dry: "-T -n -D", takesMany: true }],
  [
    "turbo lerna",
    { valued: "--concurrency --output-logs", filters: "-F --filter --scope", dry: "--dry", takesMany: true },
  ],
  ["nx", { valued: "-c --base --head", filters: "-p --projects", taskOptions: "-t --target --targets" }],
  ["tox", { valued: "-c", dry: "-l -a --notest", usual: "test", taskOptions: "-e", builtIn: [[/^(py|3)/, ["test"]]] }],
  ["nox", { valued: "-f -p", dry: "-l", filters: "-k", usual: "test", taskOptions: "-s --session -e" }],
  [
    "gradle gradlew",
    {
      valued: "-x --exclude-task --console",
      filters: "--tests -p",
      dry: "-m -t -v",
      takesMany: true,
      builtIn: [
        [/^(build|check)$/, ALL],
        [/^(assemble|compile|classes|jar$|bootJar)/, COMPILE],
      ],
    },
  ],
  [
    "mvn mvnw mvnd",
    {
      valued: "-f -P -T -s",
      filters: "-pl --projects -Dtest -Dit.test",
      dry: "-v",
      takesMany: true,
      builtIn: [
        [/^(test|package|verify|install)$/, ALL],
        [/^(test-)?compile$/, COMPILE],
      ],
    },
  ],
  ["sbt mill", { takesMany: true }],
  ["xcodebuild", { valued: "-scheme -project -workspace -destination -sdk -configuration", takesMany: true }],
];
const RUNNERS = new Map(ROWS.flatMap(([names, runner]) => list(names).map((name) => [name, runner] as const)));

/** Words between a runner and its task. */
const LEAD_IN = /^(run|run-script|r|task|run-many|affected|workspaces|foreach|recursive|run-parallel)$/;
const SKIPS_TESTS = /(^| )(-DskipTests|-Dmaven\.test\.skip|(-x|--exclude-task) test)(=true)?( |$)/;
/** The variables by which a recipe is commonly limited. */
const PICKING_VARIABLE = /^(TESTS?|SPEC|FILES?|PKGS?|PACKAGES?|FILTER|RUN|T|K)=/;

/** Undefined for a program that is no task runner. */
export function taskRequestOf([program = "", ...args]: readonly string[]): TaskRequest | undefined {
  const runner = RUNNERS.get(program);
  if (!runner) return undefined;

  const { names, rest, isFiltered } = readArguments(program, args, runner);
  const isManager = MANAGERS.test(program);
  const isDry = list(runner.dry ?? "").some((flag) => args.some((arg) => arg.split("=", 1)[0] === flag));

  // `npm ci` installs, while `npm run ci` is a script.
  const [first = ""] = names;
  const isOwnCommand = isManager && !args.includes("run") && MANAGERS_OWN.test(first);
  const tasks = isManager && /^(t|tst)$/.test(first) ? ["test"] : names;

  const skipsTests = SKIPS_TESTS.test(args.join(" "));
  const named = tasks
    .flatMap((task) => coverageOfTask(program, task, runner) ?? [])
    .map((each) => ({ ...each, kinds: each.kinds.filter((kind) => kind !== "test" || !skipsTests) }))
    .filter(({ kinds }) => kinds.length > 0);

  const isWatch = first === "watch" && program === "turbo";
  const isOtherWork = isDry || isOwnCommand || isWatch || (named.length === 0 && tasks.every(namesOtherWork));
  const isNarrow = isFiltered || narrows(rest) || args.some((arg) => PICKING_VARIABLE.test(arg));

  return { named, isNarrow, isOtherWork, ...(isManager && { command: [first, ...rest] }) };
}

function readArguments(
  program: string,
  args: string[],
  { valued = "", filters = "", taskOptions = "", takesMany, usual }: Runner,
): { names: string[]; rest: string[]; isFiltered: boolean } {
  const taking = new Set(list(`${valued} ${filters} ${taskOptions}`));
  const picking = new Set(list(filters));

  const dashes = args.includes("--") ? args.indexOf("--") : args.length;
  const own = args.slice(0, dashes);
  let isFiltered = own.some((arg) => picking.has(arg.split("=", 1)[0] ?? "") || /^(--)?affected$/.test(arg));

  const isOperand = (arg: string, at: number): boolean => !/^-|=|^\d+$/.test(arg) && !taking.has(own[at - 1] ?? "");
  const positions = own.flatMap((arg, at) => (isOperand(arg, at) ? at : []));
  while (LEAD_IN.test(own[positions[0] ?? -1] ?? "")) positions.shift();

  if (program === "yarn" && own[positions[0] ?? -1] === "workspace") {
    isFiltered = true;
    positions.splice(0, own[positions[2] ?? -1] === "run" ? 3 : 2);
  }

  const operands = positions.map((at) => own[at] ?? "");
  const chosen = taskOptions ? options(own, taskOptions).values(taskOptions) : [];
  const handedOn = args.slice(dashes + 1);

  if (chosen.length > 0 || takesMany || operands.length === 0) {
    const names = [...chosen.flatMap((value) => value.split(",")), ...operands];
    return { names: names.length === 0 && usual ? [usual] : names, rest: handedOn, isFiltered };
  }

  const after = own
    .slice((positions[0] ?? 0) + 1)
    .filter((arg, at, all) => !taking.has(all[at - 1] ?? "") && !/^\w+=/.test(arg));
  return { names: operands.slice(0, 1), rest: [...after, ...handedOn], isFiltered };
}

function coverageOfTask(program: string, task: string, { builtIn = [] }: Runner): Named | undefined {
  // Gradle, nx and turbo put a package before the task: `:app:test`, `app:test`, `app#test`.
  const separator = /^(gradlew?|nx|moon)$/.test(program) ? ":" : "#";
  const name = task.slice(task.lastIndexOf(separator) + 1);
  const isInPackage = task.lastIndexOf(separator) > 0;

  // Android's variants, as in `testDebugUnitTest`, run nothing else.
  const plain = separator === ":" ? name.replace(/(Debug|Release)(Unit)?/, "") : name;
  const kinds = builtIn.find(([pattern]) => pattern.test(plain))?.[1];
  const named = kinds ? { kinds, isNarrow: false, isGeneral: false } : coverageOfName(plain);

  return named && { ...named, isNarrow: named.isNarrow || isInPackage };
}
