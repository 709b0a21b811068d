import { expect, test } from "vitest";
import { filesInPatch, fileWriteOf } from "./tool-input.js";

test("a patch says what becomes of each file", () => {
  const patch = [
    "*** Begin Patch",
    "*** Add File: a\n+one\n+two",
    "*** Update File: b\n@@\n kept\n-old\n+new",
    "*** Delete File: c",
    "*** Update File: d\n*** Move to: e",
    "*** End Patch",
  ].join("\n");

  expect(filesInPatch("/", patch).map(({ content, edits }) => content ?? edits)).toEqual([
    "one\ntwo",
    [{ from: "kept\nold", to: "kept\nnew" }],
    "",
    "",
    undefined,
  ]);
});

test("an edit with nothing to look for writes the whole file", () => {
  const edit = (oldString: string) => fileWriteOf({ tool: "edit", input: { oldString, newString: "b" } }, "/a");

  expect(edit("").content).toBe("b");
  expect(edit("a").edits).toEqual([{ from: "a", to: "b", isEverywhere: false }]);
});
