import { relative } from "node:path";
import { digest, excerpt, maskSecrets, type ToolUse } from "@idumb/core";

/** A model words these anew when it repeats a command. */
const LEADING_COMMENTS = /^(#.*\n)+/;

/** Tells a call from all others. */
export interface CallIdentity {
  /** A digest, since a command can hold a secret. */
  key: string;
  /** The call as the user is shown it. */
  label: string;
}

/** A command is the same only to the letter, and in the same folder. A write is the same if it changes the same files. */
export function identityOf(use: ToolUse, root: string): CallIdentity {
  const { label, details } = describe(use, (path) => relative(root, path) || ".");

  const key = digest(JSON.stringify([use.kind, label, details]), 32);
  return { key, label: excerpt(maskSecrets(label.slice(0, 4000)), 200) };
}

function describe(use: ToolUse, nameOf: (path: string) => string): { label: string; details?: unknown } {
  switch (use.kind) {
    case "shell":
      return { label: use.command.replace(LEADING_COMMENTS, "").trim(), details: nameOf(use.cwd) };
    case "write": {
      // Leave to edit a file is no leave to delete it.
      const changes = use.changes.map(({ path, content }) => `${content === "" ? "delete" : "write"} ${nameOf(path)}`);
      return { label: changes.toSorted().join(", ") };
    }
    case "read":
      return { label: `read ${use.paths.map(nameOf).join(", ")}` };
    case "delegate":
      return { label: `delegate to ${use.agent}` };
    default:
      return { label: `${use.tool} ${JSON.stringify(use.input)}` };
  }
}
