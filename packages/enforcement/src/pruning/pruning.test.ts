import { frame } from "@idumb/core";
import fc from "fast-check";
import { expect, test } from "vitest";
import { applyCuts, type Item, planCuts, planPruning } from "../index.js";

const DUMP = "x".repeat(50_000);
const tool = (n: number, more = {}): Item => ({
  id: `t${n}`,
  text: DUMP,
  turn: n,
  step: n,
  kind: "tool",
  tool: "bash",
  args: {},
  isFailure: false,
  ...more,
});
const user = (n: number): Item => ({
  id: `u${n}`,
  text: `See ${DUMP}`,
  turn: n,
  step: n,
  kind: "user",
  pasted: [{ start: 4, end: 50_004 }],
});
const pruned = (items: Item[], turn: number) => {
  const cuts = planPruning(items, [], turn);
  return items.map(({ id, text }) =>
    applyCuts(
      text,
      cuts.filter((cut) => cut.id === id),
    ),
  );
};
const ids = (items: Item[]) => planPruning(items, [], 99).map(({ id }) => id);

test.each([
  [tool, 7],
  [(n: number) => tool(n, { turn: 10 }), 7],
  [user, 8],
])("ten dumps shrink by 60%%: shape %#", (make, count) => {
  const texts = pruned(
    Array.from({ length: 10 }, (_, n) => make(n + 1)),
    10,
  );
  expect(35_000 + texts.join("").length).toBeLessThan(535_000 * 0.4);
  expect(texts.filter((text) => text.includes("idumb_state"))).toHaveLength(count);
});

test("only a covering read supersedes, and the latest failure stays", () => {
  const read = (n: number, footer: string) =>
    tool(n, { tool: "read", args: { filePath: "a" }, text: `${"x".repeat(900)}\n(${footer})` });
  const end = "End of file - total 9 lines";
  expect(ids([tool(0), read(1, end), read(2, end), read(3, "Output capped at 50 KB. Showing lines 1-5.")])).toEqual([
    "t0",
    "t1",
  ]);
  expect(ids([tool(1, { isFailure: true }), tool(2, { isFailure: true })])).toEqual(["t1"]);
});

test("a small batch is not made", () => {
  expect(ids([tool(1, { text: "x".repeat(9_000) })])).toEqual([]);
  expect(ids([tool(1), tool(2, { tool: "task", text: DUMP.repeat(10) })])).toEqual([]);
});

test("a stub holds no secret and no here-document", () => {
  const [stub] = pruned([tool(1, { args: { command: `gh ghp_${"a1".repeat(18)} <<E\nbody\nE` } })], 9);
  expect(stub).toContain("bash gh");
  expect(stub).not.toMatch(/a1a1|body|\n/);
});

test("notes and delegation results stay, and a second batch finds nothing", () => {
  const note = frame("NOTE", "stop");
  const shape = fc.record({
    tool: fc.constantFrom("bash", "task"),
    isFailure: fc.boolean(),
    text: fc.nat(20_000).map((n) => `${"😀".repeat(n)}\n${note}`),
  });
  fc.assert(
    fc.property(fc.array(shape), (shapes) => {
      const items = shapes.map((more, n) => tool(n, more));
      pruned(items, 9).forEach((text, n) => {
        expect(text.endsWith(shapes[n]?.tool === "task" ? shapes[n].text : note)).toBe(true);
      });
      expect(planPruning(items, planPruning(items, [], 9), 9)).toEqual([]);
    }),
    { seed: 8 },
  );
});

test("cuts never split a pair, and one that does not fit is skipped", () => {
  const cut = fc.record({
    id: fc.constant("a"),
    start: fc.integer({ min: -2, max: 12 }),
    end: fc.nat(12),
    stub: fc.constant("_"),
  });
  fc.assert(
    fc.property(fc.array(cut), (cuts) => !/\p{Cs}/u.test(applyCuts("😀a😀😀b😀", cuts))),
    { seed: 8 },
  );
  expect(applyCuts("abc", [{ id: "a", start: 1, end: 4, stub: "_" }])).toBe("abc");
});

const used = (n: number, use: object, text = DUMP) => ({ ...tool(n), text, use: { tool: "any", input: {}, ...use } });
const numbered = (first: number, last: number) =>
  Array.from({ length: last - first + 1 }, (_, n) => `\n${first + n}: ${"x".repeat(20)}`).join("");
const page = (first: number, last: number) => `Read file a, lines ${first}-${last}${numbered(first, last)}`;

test.each([
  ["the same lines", page(10, 60), true],
  ["more lines", page(1, 90), true],
  ["a page that the host ended early", `${page(1, 40)}\n[Output truncated. Continue reading with offset: 41]`, false],
  ["a file that has shrunk", page(1, 40), false],
  ["an emptied file", "Read file a, 0 lines", false],
  ["a folder in its place", "Read directory a, entries 1-90", false],
  ["a result that was shortened afterwards", `Read file a, lines 1-90${numbered(1, 30)}\n…${numbered(80, 90)}`, false],
])("on OpenCode 2, whether a read is superseded by %s", (_name, later, isSuperseded) => {
  const read = { kind: "read", paths: ["/a"] };
  const items = [used(0, { kind: "other" }), used(1, { ...read, offset: 10 }, page(10, 60)), used(2, read, later)];

  expect(planCuts(items, [], 99).some(({ id }) => id === "t1")).toBe(isSuperseded);
});

test.each([
  [{ kind: "delegate", agent: "general" }, 0],
  [{ kind: "other", holdsInstructions: true }, 0],
  [{ kind: "other", tool: "idumb_anchor" }, 0],
  [{ kind: "other", tool: "idumb_todo" }, 0],
  [{ kind: "other", tool: "task" }, 1],
])("an old result of %j gets %i cuts", (use, count) => {
  expect(planCuts([used(1, use)], [], 99)).toHaveLength(count);
});
