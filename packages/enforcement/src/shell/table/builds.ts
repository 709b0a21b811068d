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

/** A check when every goal is one. No goal means the default build. */
const goals =
  (checks: RegExp, valued: string): Rule =>
  (args) => {
    const { operands, has } = options(args, valued);
    const named = operands.filter((word) => !/^(\d+|\w+=[\w.-]*)$/.test(word));
    return !has("--eval") && named.every((goal) => checks.test(goal)) ? CHECK : UNKNOWN;
  };

export const BUILDS: Entry[] = [
  {
    names: "make gmake just ninja",
    rule: goals(/^(all|tests?|check|build|lint|typecheck)$/, "-C -f"),
    checks: ["make -j 4 test"],
    unknown: ["make test install"],
  },
  {
    names: "mvn mvnw",
    rule: goals(/^(clean|test|compile|verify|package|validate|dependency:(tree|list))$/, "-pl -f -P -D"),
    checks: ["mvn -q test"],
    unknown: ["mvn deploy"],
  },
  {
    names: "gradle gradlew",
    rule: goals(/(^|:)(clean|test|check|build|assemble|tasks|projects|dependencies|lint|compile\w*)$/, "--tests -p -x"),
    checks: ["./gradlew :a:test"],
    unknown: ["gradle publish"],
  },
  {
    names: "dotnet swift zig mix",
    rule: query(
      /^(version|--info|--list-\w+|list (package|reference))$/,
      bySubcommand({ "test build compile": CHECK, "format fmt add new": WRITES }),
    ),
    checks: ["dotnet test"],
    writes: ["dotnet format"],
  },
  {
    names: "cmake",
    rule: byFlag({ "--target -t": UNKNOWN, "--build": CHECK }, UNKNOWN),
    checks: ["cmake --build a"],
    unknown: ["cmake -P a"],
  },
  { names: "ctest rspec phpunit shellcheck", rule: always(CHECK), checks: ["ctest"] },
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
