import { rmSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { repository } from "../commit/testing/repository.js";
import { committedSorries, findSorries, isLeanProject, newSorries } from "./index.js";
import { sorriesIn } from "./sorries.js";

const HARMLESS = [
  "-- sorry /-\n",
  '/- a /- sorry -/ " sorry -/',
  "/-- sorry -/",
  '"a \\" sorry -- {sorry}"',
  'r#"a " sorry"#',
  'r"\\"',
  's!"sorry {f {a := "}"}} sorry"',
  "'\"'",
  "sorry' sorry₁ no_sorry admitted Foo.sorry (x).admit «a sorry» ``sorryAx",
];
const HOLES = ["sorry", "by admit", "(sorryAx _ false)", 's!"{(sorry : Nat)}"', "⟨h',sorry⟩"];

test("finds each hole on its line, and nothing else, however the file is saved", () => {
  const pieces = fc.array(fc.constantFrom(...HARMLESS, ...HOLES));
  const property = fc.property(
    pieces,
    fc.constantFrom("\n", "\r\n"),
    fc.constantFrom("", "\uFEFF"),
    (all, end, bom) => {
      const lines = all.join("\n").split("\n");
      const want = lines.flatMap((text, at) => (HOLES.includes(text) ? at + 1 : []));
      expect(sorriesIn("A.lean", bom + lines.join(end)).map(({ line }) => line)).toEqual(want);
    },
  );
  fc.assert(property, { seed: 1 });
});

test("names declarations", () => {
  const source =
    "namespace A\nsection\n@[simp] theorem t : p := sorry\nend\ndef u := sorry\nend A\ninstance : C N := sorry";
  expect(sorriesIn("A.lean", source).map((one) => one.declaration)).toEqual(["A.t", "A.u", "instance : C N"]);
});

test.each([
  ["A:t", "A:t", ""],
  ["A:t A:t", "B:t B:t", ""],
  ["A:t", "A:t B:t", "B:t"],
  ["A:t", "B:t B:t", "B:t"],
  ["A:t A:u", "A:t A:t", "A:t"],
  ["A:t B:t", "B:t B:t", "B:t"],
])("from %s to %s, the new ones are '%s'", (before, after, want) => {
  const list = (text, line) =>
    text.split(" ").map((one) => ({ file: one.split(":")[0], declaration: one.split(":")[1], line }));
  const added = newSorries(list(before, 1), list(after, 9));
  expect(added.map(({ file, declaration }) => `${file}:${declaration}`).join(" ")).toBe(want);
});

test("reads the disk and HEAD alike, in a project below the repository's root", async () => {
  const { root, git, write } = repository();
  const project = join(root, "p");
  for (const file of ["my dir/É.lean", ".lake/B.lean", "C.md"]) write(`p/${file}`, "def a := sorry");
  write("Outside.lean", "def a := sorry");
  write("p/lakefile.toml", "");
  git("add", ".");
  git("commit", "-m", "Add");
  expect([isLeanProject(project), isLeanProject(root)]).toEqual([true, false]);
  const old = { file: "my dir/É.lean", line: 1, declaration: "a" };
  write("p/New.lean", "\ndef b := sorry");
  expect(await committedSorries(project)).toEqual([old]);
  expect(await findSorries(project)).toEqual([{ file: "New.lean", line: 2, declaration: "b" }, old]);
  rmSync(join(root, ".git"), { recursive: true });
  expect(await committedSorries(project)).toEqual([]);
});
