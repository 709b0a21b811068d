import type { Project } from "../project.js";
import type { Context, Outcome } from "./context.js";
import { collect } from "./export/collect.js";
import { markdownOf } from "./export/markdown.js";
import { chooseSession, SESSIONS } from "./log/sessions.js";

export const FORMATS = ["json", "markdown"] as const;
export type Format = (typeof FORMATS)[number];

export async function writeExport(project: Project, session: string): Promise<void> {
  const data = await collect(project, session);

  await project.workspace.storage.write(`${SESSIONS}/${session}/export.json`, `${JSON.stringify(data, null, 2)}\n`);
}

/** The export is collected anew and not read from its file, so it is current while the session still works. */
export async function showExport(context: Context, named: string | undefined, format: Format): Promise<Outcome> {
  const session = await chooseSession(context.workspace, named);
  const data = await collect(context, session);

  return { text: format === "markdown" ? markdownOf(data) : JSON.stringify(data, null, 2), data };
}
