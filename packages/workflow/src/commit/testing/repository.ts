import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";

export function repository(committed: string[] = ["a", "b"]) {
  const root = mkdtempSync(join(tmpdir(), "idumb-commit-"));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const git = (...args: string[]): string => execFileSync("git", args, { cwd: root, encoding: "utf8", stdio: "pipe" });
  const write = (path: string, text: string, mode = 0o644): void => {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text, { mode });
  };
  git("init");
  git("config", "user.name", "Test");
  git("config", "user.email", "test@example.com");
  for (const path of committed) write(path, path);
  if (committed.length > 0) {
    git("add", ...committed);
    git("commit", "-m", "Start");
  }
  return { root, git, write };
}
