import fc from "fast-check";
import { expect, test } from "vitest";
import { anchorSchema } from "../schemas/anchor.js";
import { Workspace } from "../workspace.js";
import { project } from "./testing/project.js";

const FILE = ".idumb/brain/anchors.json";

const EDITED = `{
  "version": 1,
  "anchors": [
    // Agreed with the team
    { "content": "Never push", "denyCommands": ["git push*"] }, // since May
    { "content": "Use tabs",
      "priority": "urgent" /* really */ },
    { "text": "No content" },
    "Be brief"
  ]
}
`;

function setup(content: string | Buffer) {
  const p = project({ [FILE]: content });
  const problems: string[] = [];
  const { anchors } = new Workspace(p.root, { onProblem: (problem) => problems.push(problem) });

  return {
    problems,
    text: () => p.get(FILE),
    read: async () => (await anchors.read()).anchors.map(({ content }) => content),
    change: (change) => anchors.update((file) => ({ ...file, anchors: change(file.anchors) })),
  };
}

const adding = (content: string) => (anchors) => [...anchors, anchorSchema.parse(content)];
const removing = (text: string) => (anchors) => anchors.filter(({ content }) => content !== text);

test.each([
  ["plain", Buffer.from(EDITED)],
  ["BOM and CRLF", Buffer.from(`\uFEFF${EDITED.replaceAll("\n", "\r\n")}`)],
  ["UTF-16", Buffer.from(`\uFEFF${EDITED}`, "utf16le")],
])("bad values are named once with their lines, and a read changes nothing: %s", async (_, bytes) => {
  const file = setup(bytes);

  await file.read();
  expect(await file.read()).toEqual(["Never push", "Use tabs", "Be brief"]);
  expect(file.text()).toBe(bytes.toString());
  expect(file.problems).toEqual([
    expect.stringMatching(/anchors\.json, line 7: priority cannot be "urgent" .*"critical"/),
    expect.stringMatching(/anchors\.json, line 8: .*No content.*passed over/),
  ]);
});

test("adding a record and removing it again leaves the text as it was", async () => {
  const file = setup(EDITED);

  await file.change(adding("New"));
  expect(await file.read()).toContain("New");
  await file.change(removing("New"));
  expect(file.text()).toBe(EDITED);
});

test("a changed record keeps its comment and its bad value", async () => {
  const file = setup(EDITED);

  const { anchors } = await file.change((old) => old.map((anchor) => ({ ...anchor, topic: "style" })));
  expect(anchors.map(({ topic }) => topic)).toEqual(["style", "style", "style"]);
  for (const kept of ["// Agreed", "// since May", '"urgent"', "/* really */", "No content"]) {
    expect(file.text()).toContain(kept);
  }
});

test.each([
  ['{"anchors": [\n{"content": "A"}\n{"content": "B"}]}', /CommaExpected on line 3/],
  ['[{"content": "A"}, "B"]', /not a JSON object/],
  ['{"anchors": [\n<<<<<<< HEAD\n{"content": "A"}\n=======\n{"content": "B"}\n>>>>>>> other\n]}', /merge conflict/],
])("%j holds its records, and neither a read nor a write touches it", async (text, cause) => {
  const file = setup(text);

  expect(await file.read()).toEqual(["A", "B"]);
  await expect(file.change(adding("C"))).rejects.toThrow(cause);
  expect([file.text(), file.problems]).toEqual([text, [expect.stringMatching(cause)]]);
});

test.each(["", "{}"])("%j is left alone by a read, and takes a write", async (text) => {
  const file = setup(text);

  expect([await file.read(), file.text()]).toEqual([[], text]);
  await file.change(adding("A"));
  expect(await file.read()).toEqual(["A"]);
});

test("no removal or addition loses a comment, an unreadable record or another rule", async () => {
  const gap = fc.constantFrom("", " ", "\n  ", " // note, ]\n", " /* note, */ ");
  const entry = fc.record({ before: gap, after: gap, isBad: fc.boolean(), isRemoved: fc.boolean() });
  const count = (text = "", part: string): number => text.split(part).length;

  await fc.assert(
    fc.asyncProperty(fc.array(entry, { maxLength: 5 }), fc.boolean(), async (entries, hasLastComma) => {
      const items = entries.map(
        ({ before, after, isBad }, at) => `${before}${isBad ? '{"bad":1}' : `"r${at}"`}${after}`,
      );
      const text = `// top\n{"anchors":[${items.join(",")}${hasLastComma && items.length > 0 ? "," : ""}]}`;
      const kept = entries.flatMap(({ isBad, isRemoved }, at) => (isBad || isRemoved ? [] : `r${at}`));
      const file = setup(text);

      await file.change((old) => adding("new")(old.filter(({ content }) => kept.includes(content))));

      expect(await file.read()).toEqual(["new", ...kept]);
      for (const part of ["note", "bad", "// top"]) expect(count(file.text(), part)).toBe(count(text, part));
    }),
    { seed: 1, numRuns: 60 },
  );
});
