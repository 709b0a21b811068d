// What the name of a task, a script or a file says that it checks.

import type { CheckKind, Coverage } from "./types.js";

const KIND_WORDS: [RegExp, CheckKind][] = [
  [/^((unit|run|doc|py)?tests?|specs?|e2e|unit|integration|smoke|coverage|cov|vitest|jest|rspec|phpunit)$/, "test"],
  [/^(types|typechecks?|typing|tsc|mypy|pyright|phpstan|psalm)$/, "types"],
  [/^(lint|linters?|eslint|clippy|vet|ruff|flake8|rubocop|biome|checkstyle|ktlint|detekt)$/, "lint"],
  [/^(build|compile|assemble)$/, "build"],
];
/** These say that something is checked, but not what. */
const GENERAL = /^(checks?|ci|verify|validate|qa|precommit|preflight)$/;
/** These keep running, or only prepare for a check. */
const OTHER_WORK =
  /^(watch|dev|serve|server|start|ui|open|debug|clean|install|setup|init|seed|deps|list|help|gen|generate|create|new|update|deploy|publish|release|report|up|down|reset|prepare)$/;
/** These leave a check as wide as it is. */
const FILLER =
  /^(run|all|ci|full|once|cov|coverage|fix|prod|production|dev|debug|release|verbose|quiet|checks?|and|tests?)$/;

export interface Named extends Coverage {
  /** The name is one like `check`, so the kinds are a guess. */
  isGeneral: boolean;
}

function wordsOf(name: string): string[] {
  const spaced = name.slice(0, 200).replace(/([a-z])([A-Z])/g, "$1 $2");
  const joined = spaced.toLowerCase().replace(/type[-_: ]check/, "typecheck");

  return joined.split(/[^a-z0-9]+/).filter(Boolean);
}

function kindOf(word: string): CheckKind | undefined {
  return KIND_WORDS.find(([pattern]) => pattern.test(word))?.[1];
}

/** Whether a task of this name is no check, whatever it runs on the way. */
export function namesOtherWork(name: string): boolean {
  const words = wordsOf(name);
  const isBuildMode = words[0] === "build" && words.every((word) => /^(build|dev|debug|release|server|ui)$/.test(word));
  const isSubject = words[0] === "test" && words.length === 2 && words[1] === "server";

  return !isBuildMode && !isSubject && words.some((word) => OTHER_WORK.test(word));
}

export function coverageOfName(name: string): Named | undefined {
  if (namesOtherWork(name)) return undefined;

  const words = wordsOf(name);
  const found = words.flatMap((word) => kindOf(word) ?? []);
  const subjects = words.filter((word) => !FILLER.test(word) && !kindOf(word));
  const isOneSuite = words.some((word) => /^(e2e|unit|integration|smoke)$/.test(word));

  // `build:test` builds the tests, and `test:types` checks types.
  const [first] = found;
  const main = first === "test" ? (found.find((kind) => kind === "types" || kind === "lint") ?? first) : first;
  const kinds = words.includes("and") ? [...new Set(found)] : main ? [main] : [];
  if (kinds.length > 0) return { kinds, isNarrow: subjects.length > 0 || isOneSuite, isGeneral: false };

  if (!words.some((word) => GENERAL.test(word))) return undefined;
  if (words.some((word) => /^(format|fmt|style|prettier|spotless)$/.test(word))) {
    return { kinds: ["lint"], isNarrow: false, isGeneral: false };
  }

  // `check-port` and `verify-email` check something else than the code.
  const isBare = subjects.every((word) => GENERAL.test(word));
  return isBare ? { kinds: ["lint", "types", "build", "test"], isNarrow: false, isGeneral: true } : undefined;
}

/** A script file, such as `scripts/run-tests.sh` or `test_parser.py`. */
export function coverageOfFile(path: string): Named | undefined {
  const base = path.split(/[\\/]/).at(-1) ?? "";
  if (/^test_.+\.(py|rb)$|[._](test|spec)\.\w+$/.test(base) && !/^run/.test(base)) {
    return { kinds: ["test"], isNarrow: true, isGeneral: false };
  }

  // `build_index.py` and `test-connection.js` are everyday scripts.
  const named = coverageOfName(base.replace(/\.\w+$/, ""));
  const isSuite = named?.kinds[0] === "test" && /tests|e2e|unit|integration|smoke/i.test(base);
  return named?.isNarrow && !isSuite ? undefined : named;
}
