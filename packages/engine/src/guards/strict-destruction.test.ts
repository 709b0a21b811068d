import { expect, test } from "vitest";
import { fakeProject } from "../testing/index.js";

test("strict lets build output and temporary files be removed, and nothing else", async () => {
  const files = { ".gitignore": "dist\n", "src/a.ts": "a\n", "dist/a.js": "a\n" };
  const project = fakeProject({ files, settings: { governance: { level: "strict" }, safety: { enabled: false } } });
  await project.cli("task", "add Work");
  await project.cli("task", "set 1 in_progress");

  const isRefused = async (command: string): Promise<boolean> =>
    JSON.stringify(await project.cli("check", `'${command}'`)).includes("DESTRUCTIVE_COMMAND");

  for (const command of ["rm -rf dist node_modules", 'd=$(mktemp -d); rm -rf "$d"']) {
    expect(await isRefused(command), command).toBe(false);
  }

  const refused = [
    "rm -rf src",
    "rm -rf dist other",
    'rm -rf "$(tool)"',
    "rm -rf $UNSET",
    "rm -rf dist; git reset --hard",
  ];
  for (const command of [...refused, "mv src dist/ && rm -rf dist"]) {
    expect(await isRefused(command), command).toBe(true);
  }
});
