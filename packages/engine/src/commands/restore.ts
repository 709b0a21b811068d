import { listCopies, restore } from "../actions/restore.js";
import type { Group } from "./spec.js";

const help = "List the copies that the safety net saved, or put one back";

export const restoreGroup: Group = {
  name: "restore",
  help,
  slash: true,
  commands: [
    {
      name: "restore",
      help,
      args: [
        { name: "id", help: "The copy's id, from the list", optional: true },
        { name: "path", help: "Only these files or folders", optional: true, repeats: true },
      ],
      run(input, context) {
        const id = input.text("id");

        return id === undefined ? listCopies(context) : restore(context, id, input.list("path"));
      },
    },
  ],
};
