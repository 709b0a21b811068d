import { spawnSync } from "node:child_process";
import fc from "fast-check";
import { expect, test } from "vitest";
import { exitProvesSuccess } from "./exit-status.js";

const proves = (line: string) => exitProvesSuccess(line, ({ kind }) => kind === "check");

test.each([
  "npm test",
  "npm test;\n",
  "npm test # | tail",
  "npm test -- -t 'a|b; c' > log 2>&1",
  "cd app; CI=1 timeout 60 npm test",
  "npm test && echo 'done; really' | cat",
  "npm run lint && npm test",
  "echo y | npm test",
  "time npm test",
  "(cd app && npm test)",
  "npm test || exit 1",
  "npm test || { echo failed; exit 2; }",
  "npm test; exit $?",
  "set -o pipefail; npm test 2>&1 | tail -1",
  "set -euo pipefail\nnpm test | tail\necho done",
  "bash -o pipefail -c 'npm test | tail'",
  "sh -c 'npm test'",
])("an exit of 0 proves %j", (line) => {
  expect(proves(line)).toBe(true);
});

test.each([
  "npm test | tail -1 # no pipefail here",
  "echo pipefail; npm test | tail",
  "set -o pipefail; set +o pipefail; npm test | tail",
  "(set -o pipefail); npm test | tail",
  "set -o pipefail; npm test || true",
  "set -o pipefail; sh -c 'npm test | tail'",
  "npm test || :",
  "npm test; echo $?",
  "npm test; x=1",
  "npm test; npm run lint",
  "npm test &",
  "! npm test",
  "true || npm test",
  "npm test || exit 0",
  "set -e; npm test && echo ok; echo done",
  "echo $(npm test)",
  "env sh -c '! npm test'",
  "if npm test; then echo ok; fi",
  "for a in b c; do npm test; done",
  `${"(".repeat(4000)}npm test | tail${")".repeat(4000)}`,
])("an exit of 0 does not prove line %#", (line) => {
  expect(proves(line)).toBe(false);
});

test.skipIf(process.platform === "win32")(
  "bash never exits 0 from a proving line whose check fails",
  () => {
    const { line } = fc.letrec<{ line: string }>((tie) => ({
      line: fc.oneof(
        { maxDepth: 3 },
        fc.constantFrom("npm test", "npm test", "true", "false", "set -e", "set -o pipefail", "exit", "exit 1"),
        fc.tuple(tie("line"), fc.constantFrom(" && ", " || ", " | ", "; "), tie("line")).map((parts) => parts.join("")),
        tie("line").map((inner) => `( ${inner} )`),
        tie("line").map((inner) => `{ ${inner}; }`),
      ),
    }));
    const sample = fc.sample(line, { seed: 1, numRuns: 1500 }).filter((text) => text.includes("npm test"));
    const proving = [...new Set(sample)].filter(proves);

    const exitsZero = (text: string) => spawnSync("bash", ["-c", `npm() { return 1; }; ${text}`]).status === 0;
    expect(proving.length).toBeGreaterThan(50);
    expect(proving.filter(exitsZero)).toEqual([]);
  },
  30_000,
);
