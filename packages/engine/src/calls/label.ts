import { relative } from "node:path";
import { excerpt, type ToolUse, type Workspace } from "@idumb/core";

const MAX_READ = 4000;
const MAX_LABEL = 300;

/** A call in one line, for the journal. It is masked before it is cut, since half a secret no longer looks like one. */
export function callLabel({ root, secrets }: Workspace, use: ToolUse): string {
  const label = wordsOf(use, root).join(" ");

  return excerpt(secrets.maskRecord(label.slice(0, MAX_READ)), MAX_LABEL);
}

/** Other arguments are left out, since they may hold a file's contents. */
function wordsOf(use: ToolUse, root: string): string[] {
  switch (use.kind) {
    case "shell":
      return [use.command];
    case "write":
      return [use.tool, ...use.changes.map(({ path }) => relative(root, path))];
    case "read":
      return [use.tool, ...use.paths.map((path) => relative(root, path))];
    case "delegate":
      return [use.tool, use.agent];
    default:
      return [use.tool];
  }
}
