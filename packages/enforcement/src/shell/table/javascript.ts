import {
  byFlag,
  bySubcommand,
  CHECK,
  dryRun,
  type Entry,
  INLINE,
  options,
  outputFlag,
  query,
  READS,
  type Rule,
  rewrites,
  UNKNOWN,
  WRITES,
  wraps,
  wrapsCode,
  writes,
} from "../rule.js";
import { unseen } from "../text.js";

const MANAGER_FLAGS = "-C --dir --prefix --cwd -F --filter --workspace";
const withoutVersion = ([name, ...args]: string[]): string[] =>
  name ? [name.replace(/(?<=.)@[^/]*$/, ""), ...args] : [];

const npx: Rule = (args) => {
  const { operands, has, values } = options(args, "-p --package -c --call", true);
  return has("-c --call") ? wrapsCode(values("-c --call")[0] ?? operands.join(" ")) : wraps(withoutVersion(operands));
};

/** Scripts such as `test:fixtures` and `test:writer` are named for their subject. */
const REWRITING_NAME = /(?<!pre|suf|post)fix(?!ture)|(?:write|update)(?!rs?\b)/i;

const script: Rule = (args) => {
  const [name, ...rest] = options(args, MANAGER_FLAGS, true).operands;
  if (name === undefined) return READS;
  const rewritesSources = REWRITING_NAME.test(name) || rest.some((arg) => /^(-u$|--(fix|write|update))/.test(arg));
  if (rewritesSources) return writes("runs a script that rewrites files");
  return /^(test|build|lint|type-?check|check)(:|$)/.test(name)
    ? CHECK
    : { ...UNKNOWN, reason: "runs a package script" };
};

const LOCAL_PROGRAMS = /^(idumb|tsc|tsgo|vitest|jest|eslint|prettier|biome|playwright|mocha|tsx|rimraf)$/;
const scriptOrProgram: Rule = (args) => {
  const { operands } = options(args, MANAGER_FLAGS, true);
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

const node: Rule = (args) => {
  const { operands, has } = options(args, "-r --require --import", true);
  if (has("-e -p --eval --print")) return INLINE;
  if (has("--test")) return has("--test-update-snapshots") ? WRITES : CHECK;
  if (has("-v -c --check") && !has("-r --require --import")) return READS;
  return operands.length === 0 || operands[0] === "-" ? INLINE : UNKNOWN;
};

const tsc: Rule = (args) => {
  const { has } = options(args);
  if (has("--init --clean")) return WRITES;
  if (has("--outDir --outFile"))
    return writes("emits files", {
      paths: options(args, "--outDir --outFile").values("--outDir --outFile"),
      isHidden: true,
    });
  return has("--showConfig") || args.join() === "-v" ? READS : CHECK;
};

const format = rewrites("-c --config --ext --ignore-path --plugin --parser --log-level --max-warnings --rule");

export const JAVASCRIPT: Entry[] = [
  {
    names: "npm pnpm",
    rule: (args) =>
      (args[0] === "pack" && args.includes("--ignore-scripts") ? dryRun("--dry-run", manager) : manager)(args),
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
      "npm run test:fixtures",
      "npm run test:writer",
      "pnpm --filter a test:unit",
      "pnpm vitest run",
    ],
    unknown: ["npm run deploy", "pnpm idumb status"],
  },
  {
    names: "yarn",
    rule: (args) => (args[0] === "version" ? WRITES : manager(args)),
    reads: ["yarn workspaces list"],
    writes: ["yarn", "yarn version"],
  },
  {
    names: "bun",
    rule: (args) => (/^(-e|-p|--eval|--print)$/.test(args[0] ?? "") ? INLINE : manager(args)),
    checks: ["bun test"],
    writes: ["bun add a"],
    unknown: ["bun -e 1"],
  },
  { names: "npx bunx pnpx", rule: npx, checks: ["npx -y vitest@3 run"], unknown: ["npx foo"] },
  {
    names: "node tsx ts-node",
    rule: node,
    reads: ["node -v"],
    checks: ["node --test"],
    unknown: ["node -e 1", "node a.js"],
  },
  {
    names: "deno",
    rule: bySubcommand({
      "test check lint": byFlag({ "--fix": WRITES }, CHECK),
      fmt: byFlag({ "--check": READS }, format),
      info: READS,
      eval: INLINE,
    }),
    checks: ["deno test"],
    writes: ["deno fmt"],
  },
  {
    names: "tsc tsgo vue-tsc",
    rule: tsc,
    checks: ["tsc --noEmit", "node_modules/.bin/tsc -b"],
    writes: ["tsc --init"],
  },
  {
    names: "vitest jest mocha ava",
    rule: byFlag({ "-u --update --updateSnapshot --update-snapshots": writes("updates snapshots") }, CHECK, "-t"),
    checks: ["vitest run"],
    writes: ["jest -u"],
  },
  {
    names: "playwright",
    rule: bySubcommand({ test: byFlag({ "-u --update-snapshots": WRITES }, CHECK), install: WRITES }),
    checks: ["playwright test"],
    writes: ["playwright test -u"],
  },
  {
    names: "eslint oxlint stylelint",
    rule: byFlag(
      { "--fix": format, "--init": WRITES, "-o --output-file": outputFlag("-o --output-file") },
      CHECK,
      "-f -c",
    ),
    checks: ["eslint ."],
    writes: ["eslint --fix ."],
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
    names: "turbo nx",
    rule: bySubcommand({ run: script }, "", script),
    checks: ["turbo run test"],
    unknown: ["turbo run deploy"],
  },
];
