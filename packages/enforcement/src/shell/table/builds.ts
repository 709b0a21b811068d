import {
  always,
  byFlag,
  bySubcommand,
  CHECK,
  type Entry,
  options,
  outputs,
  query,
  READS,
  type Rule,
  rewrites,
  UNKNOWN,
  type Verdict,
  WRITES,
  wrapper,
  writes,
} from "../rule.js";
import { isCheckName, judgeTask } from "../tasks.js";
import { checkForm } from "./inspectors.js";

/** A check when every goal is one. No goal means the default build. */
const goals =
  (checks: Pick<RegExp, "test">, valued: string): Rule =>
  (args) => {
    const { operands, has } = options(args, valued);
    if (has("--eval --touch --auto-correct --scan --stop --export-keys")) return UNKNOWN;

    // A variable may name a file of the project, but not a place outside it to build into.
    const named = operands.filter((word) => !/^(\d+|\w+=(?!\/|.*\.\.\/)[\w./-]*)$/.test(word));
    return named.every((goal) => checks.test(goal)) ? CHECK : UNKNOWN;
  };

const isGoal = (name: string): boolean => /^(all|help)$/.test(name) || isCheckName(name);

/** A check, unless it is told to put its output in `paths`. */
function buildsInto(paths: string[]): Verdict {
  const output = outputs(paths);
  return output === READS ? CHECK : output;
}

const mavenGoals = goals(
  /^(clean|test|compile|verify|test-compile|package|validate|dependency:(tree|list|analyze)|(checkstyle|spotless|pmd|spotbugs):check|help:(evaluate|effective-pom))$/,
  "-pl -f -P -D -s",
);

const maven: Rule = (args) => {
  const settings = options(args, "-D").values("-D");
  const files = settings.flatMap((setting) => /^output(?:File)?=(.+)/.exec(setting)?.[1] ?? []);

  return mavenGoals(args) === CHECK ? buildsInto(files) : UNKNOWN;
};

/** MSBuild can be sent to any target, and can publish as part of a build. */
const MSBUILD_OTHER_WORK = /(^| )(--?|\/)(t|target)[: =](?!(re)?build( |$))|DeployOnBuild|PublishProfile/i;

const msbuild: Rule = (args) => {
  if (MSBUILD_OTHER_WORK.test(args.join(" "))) return UNKNOWN;

  return buildsInto(args.filter((_, at) => /^(-o|--output)$/.test(args[at - 1] ?? "")));
};

/** The words after `zig build` are the project's own steps, and `--prefix` installs. */
const zigBuild = byFlag({ "-p --prefix": UNKNOWN }, goals({ test: isGoal }, "-D --summary"), "-D");

const XCODE_VALUED =
  /^-(project|workspace|scheme|target|configuration|sdk|arch|destination|testPlan|(only|skip)-testing)$/;

/** A question about a project, such as `-list`, first resolves its packages as a build does. */
const XCODE_WORD =
  /^(build|test|clean|analyze|build-for-testing|-(quiet|list|showdestinations|showBuildSettings|json)|-(only|skip)-testing:.+|[A-Z_]+=(YES|NO|-?))$/;

const xcodebuild: Rule = (args) => {
  const words = args.filter((arg, at) => !XCODE_VALUED.test(arg) && !XCODE_VALUED.test(args[at - 1] ?? ""));
  if (/^-(version|showsdks)( -json)?$/.test(words.join(" "))) return READS;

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
    checks: ["make -j 4 test", "make test FILE=a/b.c", "make test PKG=./...", "make lint FIX=0"],
    writes: ["make lint FIX=1", "make test UPDATE_SNAPSHOTS=1"],
    unknown: ["make test install", "make -t", "make build BIN=/usr/local/bin/a"],
  },
  {
    names: "mvn mvnw",
    rule: maven,
    checks: ["mvn -q test", "mvn dependency:tree -DoutputType=dot"],
    writes: ["mvn help:effective-pom -Doutput=pom.xml", "mvn dependency:tree -DoutputFile=a"],
    unknown: ["mvn deploy"],
  },
  {
    names: "gradle gradlew",
    rule: goals(
      /(^|:)(clean|test|(test\w*Unit|jvm|unit|integration)Test|check|(ktlint|spotless)Check|detekt|build|(assemble|compile)(?!\w*(And[A-Z]|Publish|Deploy|Upload))\w*|tasks|projects|properties|help|dependencies|dependencyInsight|lint(Debug|Release)?|(testC|c)lasses)$/,
      "--tests -p -x --configuration --dependency --console",
    ),
    checks: ["./gradlew :a:test", "./gradlew assembleDebugAndroidTest lintDebug"],
    writes: ["gradle build --write-locks", "gradle test -PupdateSnapshots"],
    unknown: [
      "gradle publish",
      "gradle installDebug",
      "gradle lintFix",
      "gradle detekt --auto-correct",
      "gradle assembleAndPublish",
      "gradle build --scan",
    ],
  },
  {
    names: "dotnet",
    rule: query(
      /^(--info|--list-\w+|list( \S+)? (package|reference)( --(outdated|vulnerable|include-transitive))*|(tool|workload|sln) list( -g| --global)?)$/,
      bySubcommand({
        "test build": msbuild,
        ef: checkForm(/^migrations list$/),
        format: (args) => (/^([^-]\S* )?--verify-no-changes$/.test(args.join(" ")) ? CHECK : WRITES),
        "add new": WRITES,
      }),
    ),
    reads: ["dotnet tool list -g"],
    checks: [
      "dotnet test",
      "dotnet build -t:Rebuild",
      "dotnet ef migrations list",
      "dotnet format --verify-no-changes",
    ],
    writes: ["dotnet format", "dotnet build -o a"],
    unknown: ["dotnet build -t:Publish", "dotnet build --target Publish", "dotnet build -p:DeployOnBuild=true"],
  },
  {
    names: "swift mix",
    rule: query(
      /^(package (describe|dump-package)|deps(\.tree)?|format( [^-]\S*)? --check-formatted)$/,
      bySubcommand({ "test build compile": CHECK, "format new": WRITES }),
    ),
    reads: ["mix format --check-formatted"],
    checks: ["swift build"],
    writes: ["mix format"],
  },
  {
    names: "zig",
    rule: bySubcommand({ version: READS, test: CHECK, build: zigBuild, fmt: WRITES }),
    checks: ["zig build test -Doptimize=Debug --summary all"],
    unknown: ["zig build run", "zig build -p /usr"],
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
    reads: ["xcodebuild -version"],
    writes: ["xcodebuild test RECORD_SNAPSHOTS=YES"],
    checks: ["xcodebuild -list -project a.xcodeproj", "xcodebuild -scheme a -destination 'platform=macOS' clean build"],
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
