import { isReadOnlyJavaScript } from "../read-only/javascript.js";
import {
  byFlag,
  bySubcommand,
  CHECK,
  dryRun,
  type Entry,
  INLINE,
  inlineCode,
  options,
  outputFlag,
  query,
  READS,
  type Rule,
  rewrites,
  UNKNOWN,
  type Verdict,
  WRITES,
  wraps,
  wrapsCode,
  writes,
} from "../rule.js";
import { judgeTask, orScript } from "../tasks.js";
import { unseen } from "../text.js";

/** The options of npm, pnpm, yarn and bun that take a value. */
export const MANAGER_FLAGS = "-C --dir --prefix --cwd -F --filter --workspace";
const withoutVersion = ([name, ...args]: string[]): string[] =>
  name ? [name.replace(/(?<=.)@[^/]*$/, ""), ...args] : [];

const npx = orScript((args) => {
  const { operands, has, values } = options(args, "-p --package -c --call", true);
  return has("-c --call") ? wrapsCode(values("-c --call")[0] ?? operands.join(" ")) : wraps(withoutVersion(operands));
});

const script: Rule = (args) => {
  const { operands } = options(args, MANAGER_FLAGS, true);
  if (operands.length === 0) return READS;

  // In a package, `compile` is a build. In a Makefile it often rewrites the pinned requirements.
  return judgeTask(operands[0] === "compile" ? ["build", ...operands.slice(1)] : operands);
};

const LOCAL_PROGRAMS =
  /^(idumb|tsc|tsgo|vitest|jest|eslint|prettier|biome|playwright|mocha|turbo|nx|oxlint|vue-tsc|tsx|rimraf)$/;
const scriptOrProgram: Rule = (args) => {
  const { operands } = options(args, MANAGER_FLAGS, true);

  // A script of this name most often writes.
  const isFormatScript =
    operands[0] === "prettier" && !options(operands).has("-c --check -l --list-different -w --write --version");
  if (isFormatScript) return script(operands);

  return LOCAL_PROGRAMS.test(operands[0] ?? "") ? wraps(operands) : script(operands);
};

const subcommand = bySubcommand(
  {
    "ls list ll la outdated view info show why explain search root prefix bin whoami help licenses query ping": READS,
    audit: (args) => (args.some((arg) => /^(--)?fix/.test(arg)) ? WRITES : READS),
    workspaces: query(/^(list|info)\b/),
    "config pkg pm store": bySubcommand({ "get list ls path status": READS }, "", WRITES),
    version: query(/^(--json)?$/, WRITES),
    _: byFlag({ "-v --version -h --help": READS }, WRITES),
    "install i ci add remove rm uninstall un update up upgrade link unlink publish pack init create prune dedupe rebuild":
      writes("changes packages"),
    "exec dlx x": npx,
    "run run-script": scriptOrProgram,
    t: (args) => script(["test", ...args]),
  },
  MANAGER_FLAGS,
  scriptOrProgram,
);

const manager: Rule = (args) => {
  const { values, has } = options(args, MANAGER_FLAGS, true);
  const spansPackages = has("-r --recursive -F --filter --workspace");
  return { ...subcommand(args), folder: spansPackages ? unseen("package") : values("-C --dir --prefix --cwd").at(-1) };
};

const npm: Rule = (args) =>
  (args[0] === "pack" && args.includes("--ignore-scripts") ? dryRun("--dry-run", manager) : manager)(args);

/** Yarn and Bun lack these subcommands of npm, and run the script of that name. */
const scriptsFirst: Rule = (args) => {
  if (/^(ls|ll|la|view|show|search|root|prefix|query|ping)$/.test(args[0] ?? "")) return script(args);

  return args[0] === "workspace" && args.length > 2
    ? { ...subcommand(args.slice(2)), folder: unseen("package") }
    : manager(args);
};

const EVALUATES = /^(-e|-p|-pe|--eval|--print)$/;

/** Code that is given with no option that could load more. */
function evaluated(args: string[], input: string | undefined): Verdict {
  const [first = "-", code, ...rest] = args.filter((arg) => !/^--(input-type=\w+|no-warnings)$/.test(arg));
  if (first === "-") return inlineCode(input, isReadOnlyJavaScript);

  const hasMoreOptions = [code ?? "", ...rest].some((arg) => arg.startsWith("-"));
  return EVALUATES.test(first) && !hasMoreOptions ? inlineCode(code, isReadOnlyJavaScript) : INLINE;
}

const node: Rule = (args, input) => {
  const { operands, has } = options(args, "-r --require --import", true);
  if (has("-e -p --eval --print")) return evaluated(args, input);
  if (has("--test")) return has("--test-update-snapshots") ? WRITES : CHECK;
  if (has("-v -c --check") && !has("-r --require --import")) return READS;
  return operands.length === 0 || operands[0] === "-" ? evaluated(args, input) : UNKNOWN;
};

const tsc: Rule = (args) => {
  const { has } = options(args);
  if (has("--init --clean --generateTrace")) return WRITES;
  if (has("--outDir --outFile"))
    return writes("emits files", {
      paths: options(args, "--outDir --outFile").values("--outDir --outFile"),
      isHidden: true,
    });

  // Files that are named are compiled without the project's settings, so their output lands beside them.
  const namesSources = args.some((arg) => /\.[cm]?tsx?$/.test(arg));
  const noEmit = args.findLastIndex((arg) => /^--noemit$/i.test(arg));
  const emits = noEmit < 0 ? namesSources : /^(false|null)$/.test(args[noEmit + 1] ?? "");
  if (emits) return writes("emits files");

  return has("--showConfig") || args.join() === "-v" ? READS : CHECK;
};

/** Turbo takes several tasks at once. */
const monorepoTasks: Rule = (args) => {
  const end = args.includes("--") ? args.indexOf("--") : args.length;
  const { operands, values } = options(
    args.slice(0, end),
    `${MANAGER_FLAGS} -t --target --targets -p --projects --base --concurrency`,
  );
  const targets = values("-t --target --targets").flatMap((value) => value.split(","));
  const names = [...operands, ...targets];

  return names.map((name) => judgeTask([name, ...args])).find((verdict) => verdict !== CHECK) ?? script(names);
};

const format = rewrites("-c --config --ext --ignore-path --plugin --parser --log-level --max-warnings --rule");

export const JAVASCRIPT: Entry[] = [
  { names: "pnpm", rule: npm, checks: ["pnpm -w lint"] },
  {
    names: "npm",
    // Only for npm does `-w` take a value.
    rule: (args) => npm(args[0] === "-w" ? ["--workspace", ...args.slice(1)] : args),
    reads: ["npm pack --dry-run --ignore-scripts", "npm ls", "npm audit", "pnpm -v"],
    writes: [
      "npm i a",
      "npm run lint:fix",
      "npm run lint:autofix",
      "npm run test:updateRefs",
      "npm test -- -u",
      "pnpm exec rm a",
    ],
    checks: [
      "npm test",
      "npm run compile",
      "npm -w a run lint",
      "npm run test:fixtures",
      "npm run test:writer",
      "pnpm --filter a test:unit",
      "pnpm vitest run",
    ],
    unknown: ["npm run deploy", "pnpm idumb status"],
  },
  {
    names: "yarn",
    rule: (args) => (args[0] === "version" ? WRITES : scriptsFirst(args)),
    reads: ["yarn workspaces list"],
    writes: ["yarn", "yarn version"],
  },
  {
    names: "bun",
    rule: (args) => (EVALUATES.test(args[0] ?? "") ? evaluated(args, undefined) : scriptsFirst(args)),
    checks: ["bun test"],
    writes: ["bun add a"],
    unknown: ["bun -e a.b\\(\\)", "bun search"],
  },
  { names: "npx bunx pnpx", rule: npx, checks: ["npx -y vitest@3 run"], unknown: ["npx foo"] },
  {
    names: "node tsx ts-node",
    rule: node,
    reads: ["node -v"],
    checks: ["node --test"],
    unknown: ["node -e 'a()'", "node a.js"],
  },
  {
    names: "deno",
    rule: bySubcommand({
      "test check lint": byFlag({ "--fix": WRITES }, CHECK),
      fmt: byFlag({ "--check": READS }, format),
      info: READS,
      task: script,
      eval: INLINE,
    }),
    checks: ["deno test"],
    writes: ["deno fmt"],
  },
  {
    names: "tsc tsgo vue-tsc",
    rule: tsc,
    checks: ["tsc --noEmit", "node_modules/.bin/tsc -b", "tsc --noEmit a.ts", "tsc --noEmit true a.ts"],
    writes: ["tsc --init", "tsc a.ts", "tsc --noEmit false", "tsc --noEmit --noEmit null a.ts"],
  },
  {
    names: "vitest jest mocha ava",
    rule: byFlag(
      { "-u --update --updateSnapshot --update-snapshots": writes("updates snapshots") },
      (args) => (args[0] === "init" ? WRITES : CHECK),
      "-t",
    ),
    checks: ["vitest run", "NO_UPDATE_NOTIFIER=1 jest"],
    writes: ["jest -u", "jest --init", "vitest init browser", "UPDATE_SNAPSHOTS=1 mocha"],
  },
  {
    names: "playwright",
    rule: bySubcommand({ test: byFlag({ "-u --update-snapshots": WRITES }, CHECK), install: WRITES }),
    checks: ["playwright test"],
    writes: ["playwright test -u"],
  },
  {
    names: "eslint oxlint stylelint knip svelte-check",
    rule: byFlag(
      { "--fix": format, "--init": WRITES, "-o --output-file": outputFlag("-o --output-file") },
      CHECK,
      "-f -c",
    ),
    checks: ["eslint ."],
    writes: ["eslint --fix .", "eslint --suppress-all"],
  },
  {
    names: "markdownlint markdownlint-cli markdownlint-cli2",
    rule: byFlag({ "-f --fix": format, "-o --output": outputFlag("-o --output") }, CHECK, "-c"),
    checks: ["markdownlint a.md"],
    writes: ["markdownlint -f a.md"],
  },
  {
    names: "prettier",
    rule: byFlag({ "-w --write": rewrites("--config --ignore-path --plugin --parser --log-level") }, CHECK),
    checks: ["prettier --check ."],
    writes: ["prettier -w a"],
  },
  {
    names: "biome",
    rule: bySubcommand({ "check lint format ci": byFlag({ "--write --fix --apply --apply-unsafe": format }, CHECK) }),
    checks: ["biome check"],
    writes: ["biome check --write"],
  },
  {
    names: "vite next astro",
    rule: bySubcommand({ "build lint check": byFlag({ "--fix": WRITES }, CHECK) }),
    checks: ["vite build"],
    unknown: ["vite"],
  },
  {
    names: "nx",
    rule: bySubcommand(
      {
        "run-many affected": monorepoTasks,
        show: READS,
        run: ([target = "", ...rest]) => judgeTask([target.replace(/^[^:]*:/, ""), ...rest]),
      },
      "",
      script,
    ),
    checks: ["nx test app", "nx run app:lint", "nx affected -t lint test"],
    unknown: ["nx run-many -t lint,deploy"],
  },
  {
    names: "turbo",
    rule: bySubcommand({ run: monorepoTasks, ls: READS }, "", monorepoTasks),
    checks: ["turbo run test"],
    unknown: ["turbo run deploy", "turbo run build deploy"],
  },
];
