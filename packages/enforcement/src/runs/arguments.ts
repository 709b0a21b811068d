// What the arguments of a check say about it, for any runner.

import { options } from "../shell/rule.js";
import { list } from "../shell/text.js";

const ONLY_SHOWS =
  /^--?(h|help|version|dry-?run|list|list-?tests|list-?suites|listFilesOnly|collect-?only|co|show-?config|print-config|show-only|fixtures|markers|init|explain|show-settings|show-files|tasks|summary)(=|$)/i;
const KEEPS_RUNNING = /^--(watch|watch-?all|ui|looponfail|continuous)(=true)?$/i;

/** Options that pick tests or packages. */
const FILTERS = `-t -k -g -run --run-only --testNamePattern --testPathPattern --testPathPatterns --test-name-pattern --grep --fgrep
  --filter --project --selectProjects --changed --onlyChanged --findRelatedTests --lf --last-failed --only-failures --shard
  --tests --test --example --tag --group --testsuite --package --deselect --only --affected --scope --test_filter`;
/** Other options whose value would pass for a file or a test's name. */
const VALUED = `-c --config --ui --reporter --reporters -r --require --import --loader --timeout --testTimeout --test-timeout
  --test-reporter --maxWorkers --workers -j --jobs -n --pool --environment --env --root --rootDir --tb --color --cov --cov-report
  --maxfail --durations --junitxml -o --output --outDir --outputFile --format -f --ext --max-warnings --features --target
  --profile --test-threads -timeout -count -tags -parallel -coverprofile -covermode -ldflags --pretty --mode --retries --retry
  --bail --ignore --exclude --configuration --verbosity --logger --seed --log-level --output-format --message-format -W -D -A`;

/** Operands that stand for the whole project. */
const WHOLE = /^(\.|(\.\/)?(\.\.\.|tests?|specs?|src|lib|__tests__)\/?|\.\/|\/\/\.\.\.|\d+|true|false|.*\.sln)$/;

/** A script hands on its own arguments, which are judged where it is started. */
const PASSED_ON = /^(\$[@*]|\$\{[@*].*)?$/;

/** Whether the program only shows something, or never ends. */
export function runsNoCheck(args: readonly string[]): boolean {
  // For mocha and turbo, `--ui` picks a style and opens no window.
  const picksStyle = args.some((arg) => /^(bdd|tdd|stream|tui)$/.test(arg));

  return args.some((arg) => ONLY_SHOWS.test(arg) || (KEEPS_RUNNING.test(arg) && !(arg === "--ui" && picksStyle)));
}

/** Whether the arguments name files, packages or tests. `filters` and `valued` add the runner's own options. */
export function narrows(args: readonly string[], filters = "", valued = ""): boolean {
  const picking = list(`${FILTERS} ${filters}`);
  const taking = new Set(list(`${VALUED} ${valued}`));

  return args.some((arg, at) => {
    if (arg.startsWith("-")) return picking.includes(arg.split("=", 1)[0] ?? "");

    return !taking.has(args[at - 1] ?? "") && !WHOLE.test(arg) && !PASSED_ON.test(arg);
  });
}

/** The first operand, and all other arguments. */
export function subcommandOf(args: readonly string[], valued = ""): [string, string[]] {
  const { operands } = options([...args], valued, true);
  const at = args.length - operands.length;

  return [operands[0] ?? "", args.filter((_, index) => index !== at)];
}
