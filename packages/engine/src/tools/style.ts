import * as z from "zod";
import { DEFAULT_STYLE, describeStyle, listStyles, setStyle } from "../actions/styles.js";
import { defineTool, required, type Tool } from "./tool.js";

export const styleTool: Tool = defineTool({
  name: "idumb_style",
  description: "This session's output style.",
  args: { action: z.enum(["list", "set", "info", "reset"]), name: z.string().optional() },
  isForSubagents: false,

  async run({ action, name }, context) {
    if (action === "list") return (await listStyles(context)).text;
    if (action === "info") return (await describeStyle(context, name)).text;

    const wanted = action === "reset" ? DEFAULT_STYLE : required(name, "name");
    return (await setStyle(context, wanted)).text;
  },
});
