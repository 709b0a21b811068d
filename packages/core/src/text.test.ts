import fc from "fast-check";
import { expect, test } from "vitest";
import { decodeText, escapeMarkers, excerpt, frame, maskSecrets, plural, stripMarkers } from "./index.js";

const MARKER = /<!-- \/?IDUMB:[^\n<>]*-->/;
const pieces = fc.array(
  fc.constantFrom("<!-- ", "<!-- ID", "UMB:B -->", "/", "<!-- IDUMB:X ", "<!-- IDUMB:A -->", "-->"),
);

test("no marker survives escaping or stripping", () => {
  const holds = (parts) => [escapeMarkers, stripMarkers].every((clean) => !MARKER.test(clean(parts.join(""))));
  const examples = [[["<!-- IDUMB:X <!-- ID<!-- IDUMB:A -->UMB:B -->"]]];
  fc.assert(fc.property(pieces, holds), { seed: 1, numRuns: 1000, examples });
});

test("other comments stay, and a frame's name cannot end it", () => {
  expect(escapeMarkers("keep <!-- todo -->")).toBe("keep <!-- todo -->");
  expect(stripMarkers(frame("A-->B", "body"))).toBe("body\n");
});

test("an excerpt is one well-formed line within its limit", () => {
  const holds = (text, max) => excerpt(text, max).length <= max && !/[\n\p{Cs}]/u.test(excerpt(text, max));
  fc.assert(fc.property(fc.string({ unit: "binary" }), fc.integer({ min: 1, max: 12 }), holds), { seed: 1 });
});

test("every encoding gives the same text", () => {
  const wide = () => Buffer.from("\uFEFFé😀", "utf16le");
  expect([Buffer.from("\uFEFFé😀"), wide(), wide().swap16()].map(decodeText)).toEqual(["é😀", "é😀", "é😀"]);
});

test.each([
  "API_KEY=hunter2",
  'password="cut off hunter2',
  'login --password  "a hunter2"',
  "postgres://me:hunter2@db/app",
  "Authorization: Bearer hunter2hunter2",
  "-----BEGIN RSA PRIVATE KEY-----\nProc-Type: 4,ENCRYPTED\nhunter2\n-----END RSA PRIVATE KEY-----",
])("masks %j", (text) => expect(maskSecrets(text)).not.toContain("hunter2"));

test.each(["Basic understanding of tokens", "http://localhost:3000/a", "login --token --help"])("leaves %j", (text) => {
  expect(maskSecrets(text)).toBe(text);
});

test("a count is grouped in thousands", () => {
  const counts = [0, 1, 999, 1000, 1_234_567].map((count) => plural(count, "task"));
  expect(counts).toEqual(["0 tasks", "1 task", "999 tasks", "1,000 tasks", "1,234,567 tasks"]);
});
