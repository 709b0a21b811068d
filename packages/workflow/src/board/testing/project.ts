import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { Workspace } from "@idumb/core";
import { onTestFinished } from "vitest";
import { TaskBoard } from "../index.js";

export const STATE = ".opencode/specs/state.json";
export const PLAN = ".opencode/specs/001_t/plans/implementation-001.md";

export function task(number: number, status: string, ...fields: string[]): string {
  return `### ${number}. Task\n${[`**Status**: [${status}]`, ...fields].map((line) => `- ${line}\n`).join("")}\n`;
}

export const RUNNING: Record<string, string> = {
  "TODO.md": task(1, "IN PROGRESS", `**Plan**: [Plan](${PLAN})`),
  [STATE]: '{"next_project_number":2,"active_projects":[{"project_number":1,"status":"in_progress"}]}',
  [PLAN]: "# Plan\n- **Status**: [IN PROGRESS]\n\n### Phase 1: A [NOT STARTED]\n\n### Phase 2: B [NOT STARTED]\n",
};

export function project(files: Record<string, string> = {}) {
  const root = mkdtempSync(join(tmpdir(), "idumb-board-"));
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  const put = (name: string, text: string): void => {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), text);
  };
  const get = (name: string): string | undefined =>
    existsSync(join(root, name)) ? readFileSync(join(root, name), "utf8") : undefined;
  for (const [name, text] of Object.entries(files)) put(name, text);
  const workspace = new Workspace(root);
  return { root, put, get, workspace, board: new TaskBoard(workspace) };
}
