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
    const named = operands.filter((word) => !/^(\d+|\w+=[\w./-]*)$/.test(word));
    return !has("--eval --touch --auto-correct") && named.every((goal) => checks.test(goal)) ? CHECK : UNKNOWN;
  };

const isGoal = (name: string): boolean => /^(all|help)$/.test(name) || isCheckName(name);

/** MSBuild can be sent to any target. */
const build: Rule = (args) => (args.some((arg) => /^(--?|\/)(t|target):(?!(re)?build$)/i.test(arg)) ? UNKNOWN : CHECK);

const XCODE_VALUED =
  /^-(project|workspace|scheme|target|configuration|sdk|arch|destination|testPlan|(only|skip)-testing)$/;
const XCODE_WORD = /^(build|test|clean|analyze|build-for-testing|-quiet|-(only|skip)-testing:.+|[A-Z_]+=(YES|NO|-?))$/;
const XCODE_QUERY = /^-(list|version|showsdks|showdestinations|showBuildSettings|json)$/;

const xcodebuild: Rule = (args) => {
  const words = args.filter((arg, at) => !XCODE_VALUED.test(arg) && !XCODE_VALUED.test(args[at - 1] ?? ""));
  if (words.length > 0 && words.every((word) => XCODE_QUERY.test(word)) && words.join() !== "-json") return READS;

  return words.every((word) => XCODE_WORD.test(word)) ? CHECK : UNKNOWN;
};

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
    checks: ["make -j 4 test", "make test FILE=a/b.c"],
    unknown: ["make test install", "make -t"],
  },
  {
    names: "mvn mvnw",
    rule: goals(
      /^(clean|test|compile|verify|test-compile|package|validate|dependency:(tree|list|analyze)|(checkstyle|spotless|pmd|spotbugs):check|help:(evaluate|effective-pom))$/,
      "-pl -f -P -D -s",
    ),
    checks: ["mvn -q test"],
    unknown: ["mvn deploy"],
  },
  {
    names: "gradle gradlew",
    rule: goals(
      /(^|:)(clean|test|(test\w*Unit|jvm|unit|integration)Test|check|(ktlint|spotless)Check|detekt|build|assemble\w*|tasks|projects|properties|help|dependencies|dependencyInsight|lint(Debug|Release)?|(testC|c)lasses|compile\w*)$/,
      "--tests -p -x --configuration --dependency --console",
    ),
    checks: ["./gradlew :a:test", "./gradlew assembleDebug lintDebug"],
    writes: ["gradle build --write-locks", "gradle test -PupdateSnapshots"],
    unknown: ["gradle publish", "gradle installDebug", "gradle lintFix", "gradle detekt --auto-correct"],
  },
  {
    names: "dotnet swift zig mix",
    rule: query(
      /^(version|--info|--list-\w+|list( \S+)? (package|reference)( --(outdated|vulnerable|include-transitive))*|(tool|workload|sln|ef migrations) list( -g| --global)?|package (describe|dump-package)|deps(\.tree)?|format( \S+)? --(verify-no-changes|check-formatted))$/,
      bySubcommand({ "test build compile": build, "format fmt add new": WRITES }),
    ),
    reads: ["dotnet tool list -g", "mix format --check-formatted"],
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
  {
    names: "xcodebuild",
    rule: xcodebuild,
    reads: ["xcodebuild -list -project a.xcodeproj"],
    checks: ["xcodebuild -scheme a -destination 'platform=macOS' clean build"],
    unknown: ["xcodebuild archive", "xcodebuild -scheme a build -allowProvisioningUpdates"],
  },
  {
    names: "dune forge sbt cabal stack",
    // Their options and aliases can promote, format or install, so only those that pick tests are known.
    rule: (args) =>
      /^(build|test|runtest|compile)( (-v+|all|--(match-\w+|mt|mc) \S+))*$/.test(args.join(" ")) ? CHECK : UNKNOWN,
    checks: ["dune build", "forge test -vvv --match-test a"],
    unknown: ["dune build @fmt --auto-promote", "sbt test publish"],
  },
];
