import fc from "fast-check";
import { expect, test } from "vitest";
import { addPiece, newStreamedText } from "./repetition.js";

/** How many characters were streamed before a repetition was found, if one was. */
function stopsAt(whole, size = 7) {
  const text = newStreamedText();

  for (let at = 0; at < whole.length; at += size) {
    if (addPiece(text, whole.slice(at, at + size))) return at + size;
  }
  return undefined;
}

const rows = (length, make) => Array.from({ length }, (_, n) => make(n)).join("\n");
const paragraph = rows(30, (n) => `Wait, perhaps the ${"very ".repeat(n % 4)}fault is in step ${n} instead.`);

test.each([
  ["a sentence", "I will now fix the test. ".repeat(2000), 7100],
  ["a word", "the ".repeat(9000), 7100],
  ["lines with uneven gaps", rows(3000, (n) => `Let me check.${" ".repeat(n % 7)}\r`), 10_000],
  ["Chinese", "让我再检查一下。".repeat(3000), 7100],
  ["a long paragraph", `${paragraph}\n`.repeat(40), 14_000],
  ["prose after a closed fence", `\`\`\`js\nlet a;\n\`\`\`\n${"That is all. ".repeat(2000)}`, 7100],
  ["one mark", "!".repeat(50_000), 33_100],
  ["line breaks", "\n".repeat(50_000), 33_100],
  ["one line of code", `\`\`\`\n${"import os\n".repeat(6000)}`, 33_100],
])("an endless run of %s is found", (_, text, limit) => {
  expect(stopsAt(text)).toBeLessThan(limit);
});

test.each([
  ["a table", rows(4000, (n) => `| ${n} | passed | no change |`)],
  ["a list", rows(4000, (n) => `- Update the import in file${n}.ts`)],
  ["equal table rows", "| none | none | none |\n".repeat(1000)],
  ["equal CSV rows", "alice,admin,active\n".repeat(1000)],
  ["equal JSON rows", '{"name": "test", "ok": true},\n'.repeat(800)],
  ["a matrix of zeros", `${"0 ".repeat(100)}\n`.repeat(100)],
  ["blank base64", "A".repeat(20_000)],
  ["a file of equal lines", `\`\`\`\n${"All work and no play.\n".repeat(1000)}\`\`\``],
  ["a line asked for 100 times", "I will not push to the main branch again.\n".repeat(100)],
  ["a paragraph quoted five times", `${paragraph}\n`.repeat(5)],
])("%s passes", (_, text) => {
  expect(stopsAt(text)).toBeUndefined();
});

test("a loop is found after any opening, however the stream is cut", () => {
  const found = (opening, words, size) => stopsAt(opening + words.repeat(40_000 / words.length), size) !== undefined;
  const words = fc.stringMatching(/^[a-z]{1,9}( [a-z]{1,9}){0,9}\. $/);

  fc.assert(fc.property(fc.string(), words, fc.integer({ min: 1, max: 3000 }), found), { seed: 1, numRuns: 30 });
});

test("what is kept of a text does not grow with it", () => {
  const text = newStreamedText();

  for (let n = 0; n < 30_000; n++) addPiece(text, `row ${n}\n`);
  expect(text.tail.length + text.unread.length).toBeLessThan(33_000);
});
