import fc from "fast-check";
import { expect, test } from "vitest";
import { project } from "../../board/testing/project.js";
import type { BuildReport, Diagnostic } from "../report.js";
import { parseFile } from "./file.js";
import { ERRORS_PATH, ErrorRegistry } from "./index.js";
import { mergeReport } from "./merge.js";

const at = (line: number, message = "bad", more: Partial<Diagnostic> = {}): Diagnostic => ({
  file: "A.lean",
  line,
  column: 1,
  message,
  severity: "error",
  ...more,
});
const report = (diagnostics: Diagnostic[], reached = true): BuildReport => ({
  command: "build",
  ending: diagnostics.length ? "failed" : "passed",
  diagnostics,
  isTruncated: false,
  tail: "",
  hasReached: () => reached,
});
const ids = (errors: { id: string }[]) => errors.map(({ id }) => id);
function setUp(text?: string) {
  const files = project(text === undefined ? {} : { [ERRORS_PATH]: text });
  return { registry: new ErrorRegistry(files.workspace), saved: () => files.get(ERRORS_PATH) };
}

test("ids survive moving lines, a fix and its return", () => {
  const kinds = fc.array(fc.constantFrom("a", "b", "c"), { minLength: 1, maxLength: 20 });
  fc.assert(
    fc.property(kinds, fc.nat(500), fc.nat(), (names, shift, pick) => {
      const draft = parseFile();
      const build = (by: number) =>
        names.map((name, index) => at(index * 3 + 1 + by, `${name} ?m.${by} at A.lean:${by}:2`));
      const fixed = pick % names.length;
      const id = mergeReport(draft, report(build(0)), "1").added[fixed]?.id;
      expect(mergeReport(draft, report(build(shift)), "2")).toMatchObject({ added: [], resolved: [] });
      expect(ids(mergeReport(draft, report(build(shift).filter((_, index) => index !== fixed)), "3").resolved)).toEqual(
        [id],
      );
      expect(mergeReport(draft, report(build(shift)), "4")).toMatchObject({ added: [], reopened: [{ id }] });
    }),
    { seed: 7 },
  );
});

test("a changed goal is the same error, and an unreached error stays open", () => {
  const draft = parseFile();
  mergeReport(draft, report([at(1), at(5, "unsolved goals\n⊢ p")]), "1");
  expect(mergeReport(draft, report([at(3), at(7, "unsolved goals\n⊢ q")]), "2")).toMatchObject({
    added: [],
    resolved: [],
  });
  expect(mergeReport(draft, report([at(3)], false), "3").book.error_count).toBe(2);
});

test("groups follow imports, names, sorry and shapes", () => {
  const { book } = mergeReport(
    parseFile(),
    report([
      at(0, "bad import 'B'", { file: "C.lean", missingImport: "B" }),
      at(0, "bad import 'M'", { file: "B.lean", module: "B", missingImport: "M" }),
      at(2, "unknown x", { file: "B.lean", unknownName: "x" }),
      at(3, "unknown x", { unknownName: "x" }),
      at(4, "uses sorry", { code: "sorry", severity: "warning" }),
      at(5, "Type 'a' is wrong"),
      at(6, "Type 'b' is wrong"),
    ]),
    "1",
  );
  expect(book.error_groups.map((group) => [group.root_cause, group.fix_priority, group.error_ids.length])).toEqual([
    ["Missing import `M`", "high", 3],
    ["Unknown name `x`", "medium", 1],
    ["Proofs left unfinished with `sorry`", "low", 1],
    ["Type … is wrong", "medium", 2],
  ]);
});

test("a group whose errors all say the same is named in their words", () => {
  const { book } = mergeReport(parseFile(), report([at(5, "Type 'a' is wrong"), at(6, "Type 'a' is wrong")]), "1");
  expect(book.error_groups).toMatchObject([{ root_cause: "Type 'a' is wrong" }]);
});

test("old resolved errors are dropped and ids are not reused", () => {
  const draft = parseFile();
  mergeReport(draft, report(Array.from({ length: 5000 }, (_, index) => at(index))), "1");
  expect(
    mergeReport(draft, report(Array.from({ length: 2500 }, (_, index) => at(index * 2))), "2").resolved,
  ).toHaveLength(2500);
  const { book, added } = mergeReport(draft, report([at(1, "other")]), "3");
  expect([book.errors.length, ids(added)]).toEqual([1001, ["error_5001"]]);
});

test("a clean build creates no file; links and refinements last", async () => {
  const { registry, saved } = setUp();
  await registry.update(report([]));
  await registry.preview(report([at(1)]));
  expect(saved()).toBeUndefined();
  await registry.update(report([at(1)]));
  await registry.link("group_1", 4);
  const good = { group_id: "group_1", root_cause: "Why", fix_approach: "How" };
  const before = saved();
  expect(await registry.refine([good, { ...good, group_id: "x" }])).toEqual([
    'refinements[1].group_id: "x" is no group; use group_1',
  ]);
  expect(saved()).toBe(before);
  expect(await registry.refine([good])).toEqual([]);
  await registry.update(report([at(2), at(9)]));
  expect(await registry.read()).toMatchObject({
    errors: [{ related_task: 4 }, { related_task: 4 }],
    error_groups: [{ ...good, related_task: 4 }],
  });
});

test("another tool's file keeps its layout, keys and marks", async () => {
  const errors = [
    { id: "e7", ...at(1), file: ".\\A.lean", status: "Blocked", notes: "wait", owner: "kim", related_task: null },
  ];
  const error_groups = [{ group_id: "group_3", root_cause: "Theirs", error_ids: ["e7"], fix_priority: 1 }];
  const { registry, saved } = setUp(
    `\uFEFF${JSON.stringify({ team: 1, errors, error_groups }, null, "\t").replaceAll("\n", "\r\n")}`,
  );
  expect(ids((await registry.update(report([]))).resolved)).toEqual(["e7"]);
  expect((await registry.update(report([at(8)]))).book).toMatchObject({
    errors: [{ id: "e7", status: "blocked", notes: "wait", owner: "kim" }],
    error_groups: [{ root_cause: "Theirs" }],
  });
  expect(saved()).toMatch(/^\uFEFF\{\r\n\t"team": 1/);
  expect(saved()).not.toMatch(/[^\r]\n|\n /);
});

test.each([
  "{",
  "null",
  "[]",
  '{"errors":[]}',
  '{"error_count":1,"errors":[{"type":"x"}]}',
  '{"_schema_version":"2.0","error_count":0,"errors":[]}',
])("%s is refused and kept", async (text) => {
  const { registry, saved } = setUp(text);
  await expect(registry.update(report([at(1)]))).rejects.toThrow(/errors\.json .* left as it is/);
  expect(saved()).toBe(text);
});

test("composed and decomposed accents are the same error", () => {
  const draft = parseFile();
  mergeReport(draft, report([at(1, "e\u0301", { file: "e\u0301.lean" })]), "1");
  expect(mergeReport(draft, report([at(2, "\u00e9", { file: "\u00e9.lean" })]), "2").added).toEqual([]);
});
