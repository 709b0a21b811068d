import {
  always,
  byFlag,
  bySubcommand,
  CHECK,
  type Entry,
  options,
  query,
  READS,
  type Rule,
  rewrites,
  UNKNOWN,
  WRITES,
  wrapper,
  writes,
} from "../rule.js";
import { isCheckName, judgeTask } from "../tasks.js";

/** A check when every goal is one. No goal means the default build. */
const goals =
  (checks: Pick<RegExp, "test">, valued: string): Rule =>
  (args) => {
    const { operands, has } = options(args, valued);
    const named = operands.filter((word) => !/^(\d+|\w+=[\w.-]*)$/.test(word));
    return !has("--eval --touch") && named.every((goal) => checks.test(goal)) ? CHECK : UNKNOWN;
  };

const isGoal = (name: string): boolean => /^(all|help)$/.test(name) || isCheckName(name);

/** MSBuild can be sent to any target. */
const build: Rule = (args) => (args.some((arg) => /^(--?|\/)(t|target):(?!(re)?build$)/i.test(arg)) ? UNKNOWN : CHECK);

export const BUILDS: Entry[] = [
  {
    names: "just",
    rule: query(/^(-l|--list|--summary|--dump|(-s|--show) \S+)( --unsorted)?$/, (args) => {
      // `--fmt` rewrites the justfile, and `--command` runs anything.
      const { has, operands } = options(args, "-f --justfile -d --working-directory", true);
      if (has("--fmt --init -c --command --choose -e --edit --shell --set")) return UNKNOWN;

      const recipes = operands.filter((word, at) => at === 0 || !/^-|[/.=]/.test(word));
      return recipes.every(isGoal) ? judgeTask(["check", ...operands]) : UNKNOWN;
    }),
    reads: ["just --list"],
    checks: ["just fmt-check", "just test tests/a.py -q"],
    unknown: ["just --fmt", "just test deploy"],
  },
  {
    names: "make gmake ninja",
    rule: byFlag({ "-t": UNKNOWN }, goals({ test: isGoal }, "-C -f"), "-C -f"),
    checks: ["make -j 4 test"],
    unknown: ["make test install", "make -t"],
  },
  {
    names: "mvn mvnw",
    rule: goals(/^(clean|test|compile|verify|package|validate|dependency:(tree|list))$/, "-pl -f -P -D"),
    checks: ["mvn -q test"],
    unknown: ["mvn deploy"],
  },
  {
    names: "gradle gradlew",
    rule: goals(
      /(^|:)(clean|test|test\w*UnitTest|check|(ktlint|spotless)Check|build|assemble|tasks|projects|dependencies|lint|compile\w*)$/,
      "--tests -p -x",
    ),
    checks: ["./gradlew :a:test"],
    writes: ["gradle build --write-locks", "gradle test -PupdateSnapshots"],
    unknown: ["gradle publish"],
  },
  {
    names: "dotnet swift zig mix",
    rule: query(
      /^(version|--info|--list-\w+|list (package|reference)( --outdated)?|package describe|deps(\.tree)?)$/,
      bySubcommand({ "test build compile": build, "format fmt add new": WRITES }),
    ),
    checks: ["dotnet test"],
    writes: ["dotnet format"],
    unknown: ["dotnet build -t:Publish"],
  },
  {
    names: "cmake",
    rule: byFlag({ "--target -t": UNKNOWN, "--build": CHECK }, UNKNOWN),
    checks: ["cmake --build a"],
    unknown: ["cmake -P a"],
  },
  {
    names: "ctest rspec phpunit pest shellcheck hadolint yamllint actionlint staticcheck",
    rule: always(CHECK),
    checks: ["ctest"],
    writes: ["rspec --init", "phpunit --migrate-configuration"],
  },
  {
    names: "rubocop",
    rule: byFlag(
      {
        "-a -A -x -o --out --init --fix-layout --autocorrect* --autocorrect-all --auto-correct --auto-correct-all --safe-auto-correct --auto-gen-config --regenerate-todo":
          WRITES,
      },
      CHECK,
    ),
    checks: ["rubocop app"],
    writes: ["rubocop -A"],
  },
  {
    names: "bundle",
    rule: bySubcommand({ exec: wrapper(), "list show info outdated": READS, "install add update": WRITES }),
    checks: ["bundle exec rspec"],
    writes: ["bundle install"],
  },
  {
    names: "clang-format",
    rule: byFlag({ "-i --i": rewrites() }, READS),
    reads: ["clang-format a.c"],
    writes: ["clang-format -i a.c"],
  },
  {
    names: "gcc g++ cc clang rustc javac",
    rule: query(
      /^(-(v|V|vV|version|dumpversion|dumpmachine)|--explain \w+|--print[ =](sysroot|cfg|target-list)|-E \w[\w./]*)$/,
      (args) => writes("compiles to files", { paths: options(args, "-o").values("-o"), isHidden: true }),
    ),
    reads: ["rustc -vV", "gcc --version"],
    writes: ["gcc -o a a.c"],
  },
];
