// Version managers and output filters, which start another command, and the runners of a project's tasks.

import {
  bySubcommand,
  CHECK,
  type Entry,
  options,
  query,
  READS,
  type Rule,
  UNKNOWN,
  wrapper,
  wraps,
  wrapsCode,
} from "../rule.js";
import { isCheckName, judgeTask, orScript } from "../tasks.js";

const QUERIES = "ls list ls-remote list-all current version versions which where whence prefix root";

/** A check when each operand names one. What follows `--` is handed to the tasks. */
const tasks =
  (valued: string, listing: string): Rule =>
  (args) => {
    const end = args.includes("--") ? args.indexOf("--") : args.length;
    const { operands, has } = options(args.slice(0, end), valued);
    if (operands.length === 0) return has(listing) && args.length <= 2 ? READS : UNKNOWN;

    // A later operand is another task, unless it is a path or a setting.
    const names = operands.filter((word, at) => at === 0 || !/^:::$|[/.]|^\w+=[\w.-]*$/.test(word));
    return names.every(isCheckName)
      ? judgeTask([names[0] ?? "", ...args.slice(end), ...args.filter((arg) => arg.startsWith("-"))])
      : UNKNOWN;
  };

/** The tools to load come first, and the command follows `--` or `-c`. */
const miseExec: Rule = (args) => {
  const end = args.includes("--") ? args.indexOf("--") : args.length;
  const { values } = options(args.slice(0, end), "-c --command -C --cd -j --jobs -E --env");
  const folder = values("-C --cd").at(-1);

  const [code] = values("-c --command");
  if (code !== undefined) return { ...wrapsCode(code), folder };

  return end < args.length - 1 ? wraps(args.slice(end + 1), folder) : UNKNOWN;
};

const miseRun = tasks("-j --jobs", "");
const miseSubcommand = bySubcommand(
  {
    "exec x": miseExec,
    "run r": miseRun,
    "ls list ls-remote current version which where env outdated doctor latest bin-paths registry": READS,
    "tasks config settings plugins": query(/^((ls|list|info|get|deps)( .*)?|--json|-J)?$/),
  },
  "-C --cd -E --env",
  miseRun,
);

const mise: Rule = (args) => {
  const verdict = miseSubcommand(args);
  return { ...verdict, folder: verdict.folder ?? options(args, "-C --cd -E --env", true).values("-C --cd").at(-1) };
};

/** These join their arguments and hand them to a shell. */
const rtkShell: Rule = (args) => wrapsCode(options(args, "", true).operands.join(" "));

const rtk = bySubcommand(
  {
    "read smart json deps log": READS,
    "gain discover": query(/^(--?(history|graph|daily|weekly|monthly|all|H) ?)*$/),
    proxy: wrapper(),
    "err test summary": rtkShell,
    lint: (args) => wraps(/^(eslint|biome|ruff|mypy|pylint|flake8)$/.test(args[0] ?? "") ? args : ["eslint", ...args]),
    // These are its own, and share their names with programs that only read.
    "format init config run": UNKNOWN,
    env: query(/^(-f \w+)?$/),
  },
  "",
  wrapper(),
);

const nix: Rule = (args) => {
  const at = args.findIndex((arg) => arg === "-c" || arg === "--command");
  const hasOnlyPackages = args.slice(0, at).every((arg) => !arg.startsWith("-") || arg === "--impure");

  return at >= 0 && hasOnlyPackages ? wraps(args.slice(at + 1)) : UNKNOWN;
};

const run = orScript(wrapper("-e --environment --manifest-path"));

export const RUNNERS: Entry[] = [
  {
    names: "mise rtx",
    rule: mise,
    reads: ["mise ls", "mise tasks", "mise exec node@22 -- node -v", "mise x -c 'ls | wc'"],
    checks: ["mise run test", "mise lint", "mise run lint ::: test", "mise exec -- pnpm test"],
    writes: ["mise exec -- rm a", "mise x -c 'rm a'"],
    unknown: ["mise run format", "mise run test ::: deploy", "mise use node@22", "mise fmt", "mise tasks run a"],
  },
  {
    names: "asdf pyenv rbenv nodenv goenv",
    rule: bySubcommand({ exec: wrapper(), [QUERIES]: READS, "local global": query(/^$/), plugin: query(/^list\b/) }),
    reads: ["asdf current", "pyenv local"],
    checks: ["rbenv exec rspec"],
    writes: ["asdf exec npm i"],
    unknown: ["pyenv local 3.12"],
  },
  {
    names: "fnm volta",
    rule: bySubcommand({ "exec run": wrapper("--using --node --npm --pnpm --yarn --env"), [QUERIES]: READS }),
    checks: ["fnm exec --using=20 npm test", "volta run --node 20 npm test"],
    unknown: ["volta pin node"],
  },
  {
    names: "nvm",
    rule: bySubcommand({
      exec: (args) =>
        wraps(
          options(args, "", true).operands.filter((word, at) => at > 0 || !/^(v?\d[\d.]*|lts\/.*|default)$/.test(word)),
        ),
      [`use ${QUERIES}`]: (args) => (args.some((arg) => /^(-w|--save)$/.test(arg)) ? UNKNOWN : READS),
    }),
    reads: ["nvm use 20"],
    checks: ["nvm exec 20 npm test"],
    unknown: ["nvm install 20", "nvm use --save 20"],
  },
  {
    names: "direnv",
    rule: bySubcommand({ exec: wrapper("", 1), "status version": READS }),
    checks: ["direnv exec . make test"],
    unknown: ["direnv allow"],
  },
  {
    names: "corepack",
    rule: (args) => (/^(npm|npx|pnpm|yarn)$/.test(args[0] ?? "") ? wraps(args) : UNKNOWN),
    checks: ["corepack pnpm test"],
    unknown: ["corepack enable"],
  },
  {
    names: "nix",
    rule: bySubcommand({ "develop shell": nix }),
    checks: ["nix develop -c cargo test"],
    unknown: ["nix develop", "nix develop --profile a -c ls"],
  },
  {
    names: "rtk",
    rule: rtk,
    reads: ["rtk git status", "rtk read a", "rtk proxy ls", "rtk gain"],
    checks: ["rtk test cargo test", "rtk lint", "rtk tsc"],
    writes: ["rtk git push", "rtk lint --fix", "rtk test rm a", "rtk err 'ls > a'"],
    unknown: ["rtk init -g", "rtk format"],
  },
  {
    names: "hatch rye pixi devbox",
    rule: bySubcommand({ run, test: (args) => judgeTask(["test", ...args]), "list info show": READS }),
    checks: ["hatch run test", "pixi run pytest"],
    unknown: ["hatch run fmt", "rye fmt"],
  },
  {
    names: "task poe invoke inv mage rake",
    rule: tasks("-d --dir -t --taskfile -f", "-l --list -a --list-all -T --tasks"),
    reads: ["task --list", "rake -T"],
    checks: ["task lint test", "poe test tests/a.py", "rake spec"],
    writes: ["task lint -- --fix"],
    unknown: ["task", "task test deploy", "rake db:migrate"],
  },
  {
    names: "composer",
    rule: bySubcommand(
      { "show outdated why licenses audit validate": READS, "run run-script": judgeTask },
      "",
      judgeTask,
    ),
    reads: ["composer show"],
    checks: ["composer test"],
    unknown: ["composer run format"],
  },
  {
    names: "bazel bazelisk",
    rule: bySubcommand({ "test build query cquery info version": CHECK }),
    checks: ["bazel test //..."],
    unknown: ["bazel run //a"],
  },
];
