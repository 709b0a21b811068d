import type { StyleFile } from "../parse.js";
import type { Style } from "../style.js";
import governance from "./governance.md";
import learning from "./learning.md";
import terse from "./terse.md";
import verbose from "./verbose.md";

function builtIn(name: string, description: string, body: string, shape: Partial<Style> = {}): StyleFile {
  const usual = { source: "built-in", keepCodingInstructions: true, mode: "global" } as const;
  return {
    stem: name,
    style: { name, description, ...usual, body: body.trim(), compatibility: [], sections: [], ...shape },
  };
}

/** Data in place of front matter, so that a project with no style files never loads a YAML parser. */
export function builtInStyles(): StyleFile[] {
  return [
    builtIn("default", "The model's usual replies; adds nothing to the prompt", ""),
    builtIn(
      "governance",
      "A status report with evidence, sub-delegations, state changes and recommendations",
      governance,
      {
        sections: ["status-header", "evidence-table", "sub-delegations", "state-changes", "recommendations"],
        length: "moderate",
      },
    ),
    builtIn("verbose", "The reasoning and each step, in full", verbose),
    builtIn("terse", "At most three sentences besides code, with no preamble", terse, {
      length: "concise",
      maxSentences: 3,
    }),
    builtIn("learning", "Concepts first, then the trade-offs and key takeaways", learning),
  ];
}
