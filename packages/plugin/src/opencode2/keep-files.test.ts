import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  readlinkSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { keepingFiles } from "./keep-files.js";

test("a changed, a removed and a new file go back, with modes and links", async () => {
  const root = mkdtempSync(join(tmpdir(), "idumb-test-"));
  onTestFinished(() => rmSync(root, { recursive: true }));

  const [changed, removed, link, added] = ["a.txt", "bin/run", "link", "new.txt"].map((name) => join(root, name));
  mkdirSync(join(root, "bin"));
  writeFileSync(changed, "before");
  writeFileSync(removed, "script", { mode: 0o700 });
  symlinkSync("nowhere", link);

  await keepingFiles([changed, removed, link, added], async () => {
    rmSync(join(root, "bin"), { recursive: true });
    rmSync(link);
    for (const path of [changed, link, added]) writeFileSync(path, "after");
  });

  expect(readFileSync(changed, "utf8")).toBe("before");
  expect(statSync(removed).mode & 0o777).toBe(0o700);
  expect(readlinkSync(link)).toBe("nowhere");
  expect(existsSync(added)).toBe(false);
});
