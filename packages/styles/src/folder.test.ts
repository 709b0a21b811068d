import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { StyleFolder } from "./folder.js";

const TICK = vi.hoisted(() => 1_700_000_000_004);

// A file clock that stands still, as a coarse one does between two quick saves.
vi.mock("node:fs", async (original) => {
  const fs = await original<typeof import("node:fs")>();
  const times = { mtimeMs: TICK, ctimeMs: TICK, mtimeNs: 0n, ctimeNs: 0n };
  return { ...fs, statSync: (path, options) => Object.assign(fs.statSync(path, options), times) };
});

test("an edit of the same size within one tick of the file clock is seen", () => {
  const path = mkdtempSync(join(tmpdir(), "styles-"));
  const now = vi.spyOn(Date, "now").mockReturnValue(TICK + 1);
  onTestFinished(() => {
    now.mockRestore();
    rmSync(path, { recursive: true });
  });
  const folder = new StyleFolder(path, "project", () => {});
  for (const body of ["first", "other"]) {
    writeFileSync(join(path, "mine.md"), body);
    expect(JSON.stringify(folder.files())).toContain(body);
  }
});
