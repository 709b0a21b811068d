import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { afterAll, expect, test } from "vitest";
import { checkReturn, repairRequest, returnInstructions } from "./index.js";

const base = mkdtempSync(join(tmpdir(), "returns-"));
const root = join(base, "project");
mkdirSync(root);
writeFileSync(join(root, "a.md"), "");
symlinkSync(base, join(root, "out"));
afterAll(() => rmSync(base, { recursive: true }));

const id = "sess_1_a";
const json = (over = {}) =>
  JSON.stringify({ status: "success", session_id: id, summary: "Done.", artifacts: [], ...over });
const check = (text, isRequired = true) => checkReturn(text, { id, isRequired, root });
const file = (path, type = "doc") => json({ artifacts: [{ type, path }] });

test("the example is valid, and a repair names the faults", () => {
  expect(check(returnInstructions(id)).kind).toBe("valid");
  expect(repairRequest(id, ["Bad."])).toContain("- Bad.");
});
test("cuts the fence out of a CRLF answer", () => {
  expect(check(`\uFEFFHi {\r\n\`\`\`json\r\n${json()}\r\n\`\`\`\r\n{"status":1}`).prose).toBe('Hi {\n\n{"status":1}');
});
test("normalises the other dialect", () => {
  const error = { code: "X", message: "No." };
  const text = json({
    status: "blocked",
    session_id: undefined,
    metadata: { session_id: id },
    errors: [error],
    next_steps: "Ask.",
    own: 1,
  });
  expect(check(text).value).toMatchObject({
    status: "failure",
    error,
    next_steps: ["Ask."],
    metadata: { blocked: true },
    own: 1,
  });
});
test.each(["./a.md", ".\\a.md", join(root, "a.md")])("accepts artifact %#", (path) => {
  expect(check(file(path)).value.artifacts[0].path).toBe("a.md");
});
test.each([
  ["Done.", "no JSON"],
  ['{"status":"success",}', "line 1, column 21"],
  [json({ session_id: "x" }), "session_id must be"],
  [json({ status: "failure" }), "error is required"],
  [file("../x"), "outside"],
  [file("out/x"), "outside"],
  [file("a.md", "deleted"), "still exists"],
])("refuses %s", (text, fault) => {
  expect(check(text)).toMatchObject({
    code: "VALIDATION_FAILED",
    faults: expect.arrayContaining([expect.stringContaining(fault)]),
  });
});
test("an absent file is missing unless deleted", () => {
  expect(check(file("b")).code).toBe("FILE_NOT_FOUND");
  expect(check(file("b", "deleted")).kind).toBe("valid");
});
test.each([
  [" \n", "empty"],
  ['Got {"status":"success","summary":"ok"}', "prose"],
  [`The format is:\n${file("b")}`, "prose"],
  [`Finished.\n${json({ session_id: undefined })}`, "valid"],
  [file("b"), "invalid"],
])("unasked, %s is %s", (text, kind) => expect(check(text, false).kind).toBe(kind));
test.each(["{", '{"a":', "{a:1}```"])(
  "finds the return after megabytes of %s",
  (noise) => {
    expect(check(`${noise.repeat(2.2e6 / noise.length)}.\n${json()}`).kind).toBe("valid");
  },
  20_000,
);
test("any findings survive any prose", () => {
  fc.assert(
    fc.property(fc.string(), fc.jsonValue(), (prose, key_findings) => {
      const { value } = check(`${prose}\n\`\`\`json\n${json({ key_findings: [key_findings] })}\n\`\`\``);
      expect(JSON.stringify(value.key_findings)).toBe(JSON.stringify([key_findings]));
    }),
    { seed: 1 },
  );
});
