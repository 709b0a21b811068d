import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { afterAll, expect, test } from "vitest";
import { Collector } from "./collector.js";
import { detectBuild, readBuildLog, runBuild } from "./index.js";

const root = mkdtempSync(join(tmpdir(), "build-"));
afterAll(() => rmSync(root, { recursive: true }));
const files = {
  "A.lean": "",
  "B.lean": "import A",
  "C.lean": "import B",
  "D.lean": "",
  "a.ts": "",
  "a.rs": "",
  "a.go": "",
};
for (const [name, text] of Object.entries(files)) writeFileSync(join(root, name), text);
const LAKE =
  "✖ [2/5] Building A\nerror: ./A.lean:1:0: Unknown identifier `x`\n⊢ q\nSome required targets logged failures:\n";
const RUST = "error[E0425]: cannot find function `x` in this scope\n --> a.rs:2:12\n";

function parse(...chunks) {
  const collector = new Collector(root);
  const stream = collector.open();
  for (const chunk of chunks) stream.write(chunk);
  stream.end();
  return collector.report("");
}

test.each([
  [LAKE, "A.lean"],
  [RUST, "a.rs"],
  ["src\\my a.ts(2,1): error TS2304: Cannot find name 'x'.", "src/my a.ts"],
  ["\x1b[96ma.ts\x1b[0m:2:1 - error TS2304: Cannot find name 'x'.", "a.ts"],
  ["./a.go:2:1: undefined: x", "a.go"],
  ["a.c:2:1: error: 'x' undeclared", "a.c"],
])("reads %j once", (log, file) => {
  expect(parse(`${log}\n${log}`).diagnostics).toMatchObject([{ file, unknownName: "x" }]);
});

test.each([
  [LAKE, "C.lean", "", false],
  [LAKE, "D.lean", "", true],
  [LAKE, "Deleted.lean", "", true],
  [RUST, "a.rs", "E0382", false],
  [RUST, "a.rs", "E0425", true],
  ["b.ts(1,1): error TS1005: x", "a.ts", "TS2304", false],
  ["b.ts(1,1): error TS2322: x", "a.ts", "TS2304", true],
  ["b.go:1:1: x", "a.go", "", true],
  ["b.go:1:1: x\nb.go:2:1: too many errors", "a.go", "", false],
  ["Killed", "a.ts", "TS2304", false],
])("reach of %j for %s %s", (log, file, code, want) => {
  expect(parse(log).hasReached({ file, code })).toBe(want);
});

test("chunk borders and CRLF change nothing", () => {
  const log = (LAKE + RUST).replaceAll("\n", "\r\n");
  const property = fc.property(fc.nat(log.length), (at) => {
    expect(parse(log.slice(0, at), log.slice(at)).diagnostics).toEqual(parse(LAKE + RUST).diagnostics);
  });
  fc.assert(property, { seed: 1 });
});

test("keeps errors before warnings", () => {
  const report = parse(...Array.from({ length: 5000 }, (_, n) => `a.c:${n}:1: warning: w\n`), RUST);
  expect([report.isTruncated, report.diagnostics.length, report.diagnostics[0].file]).toEqual([true, 5000, "a.rs"]);
});

test("reads UTF-16 and names an unreadable log", async () => {
  writeFileSync(join(root, "log"), "\uFEFFBuild completed successfully.\r\n", "utf16le");
  expect((await readBuildLog(root, "log")).ending).toBe("passed");
  await expect(readBuildLog(root, "gone.log")).rejects.toThrow("gone.log");
});

test.each([
  [undefined, "none"],
  ["exit 0", "passed"],
  ["exit 1", "failed"],
  [" ", "none"],
  ["echo a.c:1:1: error: x", "failed"],
])("running %s ends as %s", async (command, ending) => {
  expect((await runBuild(root, { command, timeoutMs: 20_000 })).ending).toBe(ending);
});

test.each([
  ["{}", "--noEmit"],
  ['{ "files": [], "references": [{ "path": "a" }] }', "-b"],
  ['{ "include": ["src"], "references": [{ "path": "a" }] }', "--noEmit"],
])("checks %s with %s", (config, flag) => {
  const project = mkdtempSync(join(root, "ts-"));
  writeFileSync(join(project, "tsconfig.json"), config);
  expect(detectBuild(project)?.args).toEqual([flag, "--pretty", "false"]);
});
