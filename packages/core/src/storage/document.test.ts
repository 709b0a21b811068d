import { expect, test, vi } from "vitest";
import { COUNTER, counter } from "./testing/counter.js";
import { project } from "./testing/project.js";

vi.mock("jsonc-parser", () => ({
  parse() {
    throw new Error("Cannot find module");
  },
}));

test("a parser that fails to load does not make a file count as damaged", async () => {
  const text = '{"version":2,"count":7,}';
  const p = project({ [COUNTER]: text });
  await expect(p.storage.store(COUNTER, counter).read()).rejects.toThrow("Cannot find module");
  expect(p.get(COUNTER)).toBe(text);
});
