// The lines by which runners, compilers and linters say how they ended.

import { stripVTControlCharacters } from "node:util";
import type { CheckKind } from "./types.js";

/** No summary is longer, and the patterns need not face more. */
const MAX_LINE = 300;
/** Of a longer output, this much of each end is read. */
const MAX_CHARS = 200_000;

export interface Sign {
  /** `empty`: no test ran. */
  says: "passed" | "failed" | "empty";
  /** What it speaks of. Empty for a task runner's word on all that it ran. */
  kinds: CheckKind[];
  /** It is one of several lines, and another may say otherwise. */
  isPartial: boolean;
  /** The runner's own count, where the line has one. */
  summary?: string | undefined;
}

type Counts = Record<"passed" | "failed" | "skipped", number>;

const TEST: CheckKind[] = ["test"];
const LINT: CheckKind[] = ["lint"];
const COMPILE: CheckKind[] = ["types", "build"];

const CARGO_SUBTOTAL = /^test result: (ok|FAILED)\./;
const NEXTEST_TOTAL = /^Summary \[.*\] +[\d/]+ tests? run:/;

/** Lines that count all the tests of a run. */
const TOTALS = [
  /^Tests:? +\d+ (passed|failed|skipped|todo|total)/, // vitest, jest, pest
  /^(=+ )?(\d+ [a-z]+( [a-z]+)?, )*\d+ (passed|failed|errors?|skipped|deselected|xfailed|xpassed|warnings?|rerun|subtests passed) in [\d.]+ ?s/, // pytest
  /^(ok|FAILED) \| \d+ passed/, // deno
  NEXTEST_TOTAL,
  /^\d+ (examples?|specs?|(doctests?, \d+ )?tests?), \d+ failures?/, // rspec, jasmine, ExUnit
  /^\d+ runs, \d+ assertions, \d+ failures/, // minitest
  /^\d+ tests completed, \d+ failed/, // gradle
  /^Executed \d+ tests?, with \d+ failures?/, // XCTest
];
/** Lines that count some of them: one binary's, or those of one outcome. */
const SUBTOTALS = [
  CARGO_SUBTOTAL,
  /^\d+ (passing \(.*\)|failing)$/, // mocha
  /^\d+ (pass|fail)$/, // bun
  /^\d+ (passed \(.*\)|failed)$/, // playwright
  /^\d+ tests? (passed|failed)$/, // ava
];
/** Lines that put the label before the number. */
const LABELLED = [
  /^(\[\w+\] )?Tests run: \d+, Failures: \d+, Errors: \d+(, Skipped: \d+)?(, Flakes: \d+)?$/, // maven
  /^(Passed|Failed)! +- Failed: +\d+/, // dotnet
  /^Test summary: total: \d+/, // dotnet 9
  /^Tests: \d+, Assertions: \d+/, // phpunit
  /^[#ℹ] (pass|fail|cancelled) +\d+$/, // node --test, tape
];

const FAILURES: [RegExp, CheckKind[]][] = [
  [/^(Test Files|Test Suites:) +\d+ failed|^Errors +\d+ errors?$/, TEST], // vitest, jest
  [/^FAIL($|\s)|^--- FAIL: |^(FAILED|ERROR) \S+(::|\.py)|^\(fail\) /, TEST], // go, jest, pytest, bun
  [/^FAILED \((failures|errors|unexpected)|^(FAILURES|ERRORS)!$|^Test Run Failed\.$/, TEST], // unittest, phpunit, dotnet
  [/^error: (test failed|doctest failed|test run failed|\d+ targets? failed)|^test \S+ \.\.\. FAILED$/, TEST], // cargo
  [/^\d+% tests passed, [1-9]\d* tests? failed|Some tests failed\.$|^\[ +FAILED +\] /, TEST], // ctest, dart, googletest
  [/^The following tests FAILED:|^Errors while running CTest$|^error: Test failed$/, TEST], // ctest, deno
  [/coverage threshold .* not met|^ERROR: Coverage for .* does not meet/, TEST],
  [/(^|: | - )error (TS|CS|MSB)\d+:|^Found [1-9]\d* errors? in /, COMPILE], // tsc, dotnet, mypy
  [/^error(\[E\d+\]:|: could not compile|: build failed)|^\S+:\d+(:\d+)?: (fatal )?error: /, COMPILE], // rustc, gcc
  [/^\S+\.go:\d+:\d+: |^[1-9]\d* errors?, \d+ warnings?, \d+ (informations?|notes?)/, COMPILE], // go, pyright
  [/^TS\d+ \[ERROR\]: |^error: Type checking failed|^[1-9]\d* Error\(s\)$/, COMPILE], // deno, dotnet
  [
    /^error during build:|^Failed to compile\.|^Build FAILED\.|compiled with \d+ errors?|^ninja: build stopped/,
    COMPILE,
  ],
  [/^✖ \d+ problems? \([1-9]|^ESLint found too many warnings|Code style issues found/, LINT],
  [/^Found [1-9]\d* errors?( \(\d+ fixed, [1-9]\d* remaining\))?\.$|Some errors were emitted/, LINT], // ruff, biome
  [/^\d+ files? inspected, [1-9]\d* offenses? detected\b|^\d+ files? would be reformatted/, LINT], // rubocop, black
  [/^Found [1-9]\d* problems?\b/, LINT], // deno
  [/^g?make(\[\d+\])?: \*\*\* |^error: Recipe .* failed|^task: Failed to run task|^rake aborted!/, []],
  [/^(\[\w+\] )?BUILD FAIL(ED|URE)|^FAILED: Build did NOT complete|^\*\* (BUILD|TEST) FAILED/, []],
  [/^npm (ERR!|error) (Lifecycle script|code ELIFECYCLE|Test failed|Missing script)/, []],
  [/^\[?(ELIFECYCLE|ERR_PNPM_RECURSIVE_\w+|ERR_PNPM_NO_SCRIPT)\b/, []],
  [/^error Command failed with exit code|^error: script ".*" exited with code/, []], // yarn, bun
  [
    /^ERROR +run failed|^Failed: +\S+#|^NX +Running targets? .* failed|^evaluation failed :\(|^nox > Session .* failed/,
    [],
  ],
];
const PASSES: [RegExp, CheckKind[], "partial"?][] = [
  [/^ok\s+\S+\s+([\d.]+s|\(cached\))(?!.*no tests to run)/, TEST, "partial"], // go
  [/^OK \([1-9]\d* tests?, |^100% tests passed|All tests passed!$|^Test Run Successful\.$/, TEST],
  [/^Success: no issues found|^Found 0 errors|^0 errors, \d+ warnings?, |^\[OK\] No errors/, ["types"]],
  [/^All checks passed!$|^✖ \d+ problems? \(0 errors|no offenses detected$|^All matched files use Prettier/, LINT],
  [/^Found \d+ errors? \(\d+ fixed, 0 remaining\)|^✔ No ESLint warnings or errors/, LINT],
  [/^Checked [1-9]\d* files?( in |$)/, LINT, "partial"], // biome, deno
  [/^\d+ files? would be left unchanged\.$/, LINT], // black
  [/^Finished .*target\(s\) in /, ["types", "build", "lint"]], // cargo
  [/^✓ built in |^Build succeeded|^0 Error\(s\)$|compiled successfully in |^Build completed successfully/, COMPILE],
  [/^(\[INFO\] )?BUILD SUCCESS(FUL)?\b|^Tasks: +([1-9]\d*) successful, \3 total|^\*\* (BUILD|TEST) SUCCEEDED/, []],
  [/^NX +Successfully ran targets? |^congratulations :\)/, []], // nx, tox
];
const NO_TESTS =
  /^(=+ )?no tests ran\b|^No test(s| files?) (found|executed)|^Ran 0 tests|^Tests +no tests$|^Error: no test specified|^(error: )?no tests (found|to run)|^\[INFO\] (No tests to run|Tests are skipped)|^No test (is available|matches)|^No tests were found|^Tasks: +0 successful, 0 total|^No projects matched the filters|^None of the selected packages has/i;
const NO_TESTS_IN_PACKAGE = /\[no (test files|tests to run)\]$/;

/** What turbo, pnpm, docker compose and concurrently put before each line of a task. */
const TASK_PREFIX = /^(?:[@\w./-]+[: ][\w:-]+: |[\w.-]+ +\| |\[[\w:-]+\] )/;

/** The lines of an output, without colours and padding. */
export function linesOf(output: string): string[] {
  const isLong = output.length > 2 * MAX_CHARS;
  const text = isLong ? `${output.slice(0, MAX_CHARS)}\n${output.slice(-MAX_CHARS)}` : output;

  return text.split(/\r\n?|\n/).map((line) => {
    const plain = stripVTControlCharacters(line.slice(0, 4 * MAX_LINE));
    return plain.trim().slice(0, MAX_LINE);
  });
}

export function signsIn(lines: readonly string[]): Sign[] {
  const filled = lines.filter(Boolean);
  const nextestFailedAt = filled.findLastIndex((line) => NEXTEST_TOTAL.test(line) && line.includes(" failed"));

  return filled.flatMap((line, at) => {
    // nextest quotes each failing test's own result, which its total counts again.
    if (at < nextestFailedAt && CARGO_SUBTOTAL.test(line)) return [];

    // Only the line before it tells unittest's `OK` from any other.
    const ran = /^OK( \(.*\))?$/.test(line) ? /^Ran (\d+) tests? in /.exec(filled[at - 1] ?? "") : null;
    if (ran) return countSign({ ...countsIn(line, /([a-z]+)=(\d+)/g, true), failed: 0 }, Number(ran[1]), false);

    // `grep -n` numbers its lines.
    const bare = line.replace(/^\d+[:-]/, "").replace(TASK_PREFIX, "");
    return signOf(line) ?? (bare === line ? undefined : signOf(bare.trim())) ?? [];
  });
}

function signOf(line: string): Sign | undefined {
  const matches = (pattern: RegExp): boolean => pattern.test(line);

  const isSubtotal = SUBTOTALS.some(matches);
  const isLabelled = LABELLED.some(matches);
  if (isSubtotal || isLabelled || TOTALS.some(matches)) return signOfCounts(line, isLabelled, isSubtotal);

  const failure = FAILURES.find(([pattern]) => matches(pattern));
  if (failure) return { says: "failed", kinds: failure[1], isPartial: true };

  const pass = PASSES.find(([pattern]) => matches(pattern));
  if (pass) return { says: "passed", kinds: pass[1], isPartial: pass[2] !== undefined };

  const isPartial = matches(NO_TESTS_IN_PACKAGE);
  return isPartial || matches(NO_TESTS) ? { says: "empty", kinds: TEST, isPartial } : undefined;
}

function signOfCounts(line: string, isLabelled: boolean, isSubtotal: boolean): Sign | undefined {
  // `0 fail` says nothing of how many passed.
  if (/^(0 fail|[#ℹ] (fail|cancelled) +0)$/.test(line)) return undefined;

  const counts = isLabelled
    ? countsIn(line, /([a-z]+):? +(\d+)/gi, true)
    : countsIn(line.replace(/(?<=\d) tests? (?=passed|failed)/, " "), /(\d+) ([a-z]+)/g, false);
  const total =
    /^(\d+) (?:examples?|specs?|tests?(?:,| completed)|runs)|(?:run:|Tests:|Executed) (\d+)(?:,| tests?,)/.exec(line);

  const isPartial = isSubtotal || /^[#ℹ]|^Passed!/.test(line);
  return countSign(counts, total ? Number(total[1] ?? total[2]) : undefined, isPartial);
}

function countsIn(line: string, pair: RegExp, isLabelFirst: boolean): Counts {
  const counts: Counts = { passed: 0, failed: 0, skipped: 0 };

  for (const [, first = "", second = ""] of line.matchAll(pair)) {
    const [label, number] = isLabelFirst ? [first, second] : [second, first];

    if (/^(pass|succeeded|xfailed|xpassed|doctests?)/i.test(label)) counts.passed += Number(number);
    else if (/^(fail|error|cancelled|timed)/i.test(label)) counts.failed += Number(number);
    else if (/^(skip|pending|ignored)/i.test(label)) counts.skipped += Number(number);
  }
  return counts;
}

/** `total` is given by the runners that do not count their passes. */
function countSign({ passed: counted, failed, skipped }: Counts, total: number | undefined, isPartial: boolean): Sign {
  const passed = total === undefined ? counted : Math.max(total - failed - skipped, 0);
  if (failed + passed === 0) return { says: "empty", kinds: TEST, isPartial };

  const summary = [failed > 0 && `${failed} failed`, passed > 0 && `${passed} passed`].filter(Boolean).join(", ");
  return { says: failed > 0 ? "failed" : "passed", kinds: TEST, isPartial, summary };
}
