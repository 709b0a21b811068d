import { IdumbError } from "@idumb/core";
import { DEFAULT_STYLE, describeStyle, listStyles, setStyle } from "../actions/styles.js";
import type { Group } from "./spec.js";

const help = "List the output styles, or choose one";

export const styleGroup: Group = {
  name: "style",
  help,
  slash: true,
  commands: [
    {
      name: "style",
      help,
      args: [{ name: "name", help: "The style's name or file name", optional: true, text: true, refusesOptions: true }],
      options: [
        { name: "info", help: "Describe the style in place of choosing it" },
        { name: "reset", help: "Go back to the default" },
      ],
      run(input, context) {
        const name = input.text("name");

        if (input.has("reset")) {
          if (name !== undefined || input.has("info")) throw new IdumbError("usage", "--reset takes nothing else.");
          return setStyle(context, DEFAULT_STYLE);
        }
        if (input.has("info")) return describeStyle(context, name);

        // People type "list" as a subcommand, but a style of that name wins.
        const isList = name === undefined || (/^list$/i.test(name) && !context.styles.find(name));
        return isList ? listStyles(context) : setStyle(context, name);
      },
    },
  ],
};
