import { splitFrontMatter } from "@idumb/core";
import { Fields, oneLine } from "./fields.js";
import type { Style } from "./style.js";

export interface StyleFile {
  /** The file's name without `.md`. */
  stem: string;
  style: Style;
}

/** Never throws: what cannot be read is reported, and the rest of the style is kept. */
export function parseStyle(
  text: string,
  stem: string,
  origin: Pick<Style, "source" | "path">,
  report: (problem: string) => void,
): StyleFile {
  const { data, body, problem } = splitFrontMatter(text);
  if (problem) report(problem);

  const fields = new Fields(data, report);
  const style: Style = {
    name: fields.text("name") ?? oneLine(stem),
    description: fields.text("description") ?? "",
    ...origin,
    body: body.trim(),
    keepCodingInstructions: fields.flag("keep-coding-instructions") ?? true,
    mode: fields.text("mode")?.toLowerCase() === "agent" ? "agent" : "global",
    compatibility: fields.list("compatibility") ?? [],
    sections: [],
    ...fields.shape(),
  };
  return { stem: oneLine(stem), style };
}
