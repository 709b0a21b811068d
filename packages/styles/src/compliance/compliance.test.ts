import fc from "fast-check";
import { expect, test } from "vitest";
import { checkCompliance, reminderFor } from "./index.js";

const prose = (count: number) => "word ".repeat(count);
const check = (reply: string, sections: string[], length?: string, usedTools = true) =>
  checkCompliance(reply, { sections, length }, { usedTools });

test.each([
  ...[
    "## Next Steps",
    "## 3. Next steps:",
    "# 🚀 Next steps",
    "Next steps\r\n---",
    "**Next steps**",
    "**Next steps:** go",
  ].map((title) => ["next-steps", `${title}\n- one`]),
  ["status-header", "COMPLETE: all done"],
  ["status", "Done.\nStatus: fine"],
  ["evidence-table", "## Evidence\n|a|b|\n|-|-|\n|1|2|"],
  ["verdict", "Which one?\n- a\n- b"],
  ["verdict", '```json\n{"a":1}\n```'],
])("%s accepts %j", (name, reply) => expect(check(reply, [name])).toBeUndefined());

test.each(["```\n## Verdict\n```", "    ## Verdict", `${prose(200)}. Want more?`])(
  "finds no verdict, case %#",
  (reply) => expect(check(reply, ["verdict"])).toEqual({ isSoft: false, faults: ["missing sections: verdict"] }),
);

test("half the sections, or a short answer without tools, pass; a lacking table is soft", () => {
  expect(check("# One", ["one", "two"])).toBeUndefined();
  expect(check("Four.", ["one"], "moderate", false)).toBeUndefined();
  expect(check("# Evidence\nNone", ["evidence-table"])).toEqual({
    isSoft: true,
    faults: ["no table in evidence-table"],
  });
});

test.each([
  ["concise", 600, 601],
  ["moderate", 150, 149],
  ["moderate", 1600, 1601],
  ["comprehensive", 400, 399],
])("%s allows %i words, not %i", (length, good, bad) => {
  expect(check(prose(good), [], length)).toBeUndefined();
  expect(check(prose(bad), [], length)?.faults[0]).toContain(`${bad} words`);
  expect(check("漢字".repeat(bad), [], length)?.faults[0]).toContain(`${bad} words`);
});

test("repeated markup never hides a section before it", () => {
  const piece = fc.constantFrom(">", "- ", "1. ", "\n", " ", "*", "[", "`", "|", "a", "<");
  const property = fc.property(fc.array(piece, { maxLength: 5 }), (pieces) => {
    expect(check(`# Verdict\n\n${pieces.join("").repeat(2000)}`, ["verdict"])).toBeUndefined();
  });
  fc.assert(property, { seed: 1, numRuns: 40 });
});

test.each([
  ["reminder", [1, 3, 6]],
  ["strict", [1, 2, 3, 4, 5, 6]],
  ["silent", []],
] as const)("%s reminds at %j", (enforcement, due) => {
  const remind = (count: number) =>
    reminderFor(
      { isSoft: false, faults: ["x"] },
      { style: "<!-- IDUMB:STYLE", count, settings: { enforcement, reminderFrequency: 3 } },
    );
  expect([1, 2, 3, 4, 5, 6].filter(remind)).toEqual(due);
  for (const count of due) {
    expect(remind(count)).not.toContain("<!--");
    expect(remind(count)?.includes("must")).toBe(count >= 3);
  }
});
