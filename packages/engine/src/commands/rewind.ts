import { listCheckpoints, rewind, saveCheckpoint } from "../actions/checkpoints.js";
import type { Group } from "./spec.js";

export const rewindGroup: Group = {
  name: "rewind",
  help: "List this session's checkpoints, or return to one",
  slash: true,
  cli: false,
  commands: [
    {
      name: "rewind",
      help: "Return conversation and files to a checkpoint. With no number, list them",
      args: [{ name: "n", help: "The checkpoint's number", optional: true, fits: /^\d{1,9}$/ }],
      options: [{ name: "conversation-only", help: "Go on even though OpenCode cannot restore files" }],
      run: (input, context) =>
        input.has("n")
          ? rewind(context, Number(input.text("n")), input.has("conversation-only"))
          : listCheckpoints(context),
    },
    {
      name: "rewind save",
      help: "Record a checkpoint now",
      args: [{ name: "label", help: "What to call it", optional: true, text: true }],
      run: (input, context) => saveCheckpoint(context, input.text("label")),
    },
  ],
};
