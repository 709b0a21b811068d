import { IdumbError } from "@idumb/core";
import { importRules } from "../actions/import/import-rules.js";
import type { Command } from "./spec.js";

export const anchorImport: Command = {
  name: "anchor import",
  help: "Propose enforced rules from AGENTS.md and CLAUDE.md",
  // A file has a dot or a slash, so "/idumb:anchor import nothing" is still a text to pin.
  args: [{ name: "file", help: "Default: all in the project", optional: true, fits: /^(?!-).*[./\\]./ }],
  options: [
    { name: "yes", help: "Accept every proposal" },
    { name: "accept", value: "n", variadic: true, help: "Accept the proposals with these numbers" },
    { name: "no-model", help: "Do not ask your model about the other lines", only: "slash" },
  ],
  run(input, context) {
    if (input.has("yes") && input.has("accept")) throw new IdumbError("usage", "Give --yes or --accept, not both.");

    const numbers = input.has("accept") ? input.list("accept") : undefined;
    return importRules(context, {
      file: input.text("file"),
      accept: input.has("yes") ? "all" : numbers,
      onProblem: input.has("json") ? (problem) => context.workspace.onProblem(problem) : undefined,
      asksModel: context.invokedVia === "slash" && !input.has("no-model") && !input.has("json"),
    });
  },
};
