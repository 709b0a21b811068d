// What the commands of a script check, and what in them lets a failure through.

import { excerpt, maskSecrets } from "@idumb/core";
import type { Purpose, Script } from "./types.js";

const TOOLS: [Purpose, RegExp][] = [
  [
    "tests",
    /(^|[\s/])(vitest|jest|mocha|ava|tap|jasmine|karma|pytest|unittest|tox|nox|gotestsum|--test|(playwright|go|cargo|deno|bun) test|cargo nextest|cypress run)(\s|$)/,
  ],
  ["types", /(^|[\s/])(tsc|tsgo|vue-tsc|svelte-check|mypy|pyright|cargo check)(\s|$)/],
  ["lint", /(^|[\s/])(eslint|biome|oxlint|ruff|flake8|pylint|golangci-lint|staticcheck|go vet|cargo clippy)(\s|$)/],
];
const CHECK_NAME = /test|check|lint|verify|cover|^(ci|types|e2e|unit|validate|build)($|[:_-])/i;
/** Such a script is for one purpose of a developer's, and proves nothing. */
const AID_NAME = /watch|debug|fix|update|dev\b|\bui\b|clean/i;
const CHECKS_NOTHING =
  /^(echo|printf|true|:|exit|cd|rm|rimraf|mkdir|cp|set|export|sleep|node -e ["']?(process\.exit\(0?\))?["']?$)(\s|$)/;
const SWALLOWS_FAILURE = /(\|\| ?(true|:|exit 0|echo)|; ?(true|exit 0))(?=\s|$|[;)"'])/;
const LENIENT_FLAG =
  /(?<=\s)(--pass-?with-?no-?tests|--no-?check|--exit-zero|--no-cov|--no-coverage|--coverage[= ]false|--no-run|--collect-only|--dangerouslyIgnoreUnhandledErrors|--strict false|--onlyChanged|--changed|-short)(?=\s|$|["'])/gi;
const FILTER_FLAG =
  /(?<=\s)(--(?:ignore|ignore-glob|ignore-pattern|deselect|exclude|skip|grep|grep-invert|testNamePattern|testPathPatterns?|testPathIgnorePatterns|test-name-pattern|test-skip-pattern)|-[kt]|-run|-skip|-m(?= ?["']not ))[= ]("[^"]*"|'[^']*'|[^\s"',\]]+)/g;
const TEST_FILE = /(?<=\s)[\w./-]{0,200}(\.(test|spec)\.\w+|test_\w+\.py|_test\.py)(?=\s|$|:)/;
/** What no run of the tests was meant to reach. */
export const NO_TESTS_THERE =
  /(^|[^\w-])(node_modules|dist|build|out|coverage|vendor|target|tmp|\.?venv|\.git|\.next|\.cache|\.tox|\.idumb|\.opencode|fixtures|__pycache__)([^\w-]|$)|\.d\.ts/;

/** `bodies` has the commands of each script, one to a line. A script includes those that it calls by name. */
export function scriptsOf(bodies: ReadonlyMap<string, string>): Script[] {
  const names = [...bodies.keys()].filter((name) => name === "" || (CHECK_NAME.test(name) && !AID_NAME.test(name)));

  return names.slice(0, 200).map((name) => {
    const script: Script = { name, runs: [], runsUnknown: false, looseners: [] };

    // A set's iterator also visits what is added on the way.
    const reached = new Set([name]);
    for (const each of reached) {
      for (const line of bodies.get(each)?.split("\n") ?? []) readLine(line, script, bodies, reached);
    }
    return { ...script, runs: [...new Set(script.runs)], looseners: [...new Set(script.looseners)] };
  });
}

function readLine(written: string, script: Script, bodies: ReadonlyMap<string, string>, reached: Set<string>): void {
  const line = written.replace(/\s+/g, " ").trim();
  let hasChecked = false;

  // The separators are kept, each before its command.
  for (const part of line.split(/(?=&&|\|\||;)/)) {
    if (hasChecked && SWALLOWS_FAILURE.test(part) && !/\b(exit [1-9$]|false)/.test(line)) {
      script.looseners.push("ignores a failure");
    }

    const command = part.replace(/^(&&|\|\||;|[ @+({-])+/, "").trim();
    if (command === "" || CHECKS_NOTHING.test(command)) continue;

    const callsScripts = /^(npm|pnpm|yarn|bun run|make|\$\(MAKE\)|just|run-[sp]|npm-run-all) /.test(command);
    const reachesOthers = / (-r|--recursive|--filter|--workspaces?|-C)\b/.test(command);
    const called = callsScripts && !reachesOthers ? command.split(" ").filter((word) => bodies.has(word)) : [];
    for (const name of called) reached.add(name);

    const purposes = TOOLS.flatMap(([purpose, tool]) =>
      tool.test(command) && !/\binstall\b/.test(command) ? purpose : [],
    );
    script.runs.push(...purposes);
    script.runsUnknown ||= purposes.length === 0 && called.length === 0;

    hasChecked =
      purposes.length > 0 || called.length > 0 || CHECK_NAME.test(command) || /^(pre)?test$/.test(script.name);
    if (!hasChecked) continue;

    if (/^@?-\S/.test(line)) script.looseners.push("ignores a failure");
    if (purposes.length > 0 || callsScripts)
      script.looseners.push(...lenientFlagsIn(command).map((flag) => `has ${flag}`));
    if (purposes.includes("tests") && TEST_FILE.test(command.replace(FILTER_FLAG, ""))) {
      script.looseners.push("runs only the files that it names");
    }
  }
}

export function lenientFlagsIn(command: string): string[] {
  const flags = [...command.matchAll(LENIENT_FLAG)].map(([flag]) => flag);
  const filters = [...command.matchAll(FILTER_FLAG)].map(
    ([, flag, value = ""]) => `${flag} ${value.replace(/["']/g, "")}`,
  );

  return [...flags, ...filters.filter((filter) => !NO_TESTS_THERE.test(filter))].map(labelOf);
}

/** A piece of a file that may be stored and shown. */
export function labelOf(text: string): string {
  return excerpt(maskSecrets(text.slice(0, 400)), 80);
}
