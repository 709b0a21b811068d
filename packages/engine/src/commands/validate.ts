import { validate } from "../actions/validate.js";
import type { Group } from "./spec.js";

const help = "Look for drift and damage, and say how to mend each finding";

export const validateGroup: Group = {
  name: "validate",
  help,
  slash: false,
  commands: [
    {
      name: "validate",
      help,
      options: [
        { name: "fix", help: "Resolve merge conflicts, renumber clashing tasks, and mend state.json and the plans" },
      ],
      run: (input, context) => validate(context, input.has("fix")),
    },
  ],
};
