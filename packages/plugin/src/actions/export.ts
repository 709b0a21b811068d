import type { Workspace } from "@idumb/core";
import type { Context, Outcome } from "./context.js";
import { collect } from "./export/collect.js";
import { markdownOf } from "./export/markdown.js";
import { chooseSession, SESSIONS } from "./log/sessions.js";

export const FORMATS = ["json", "markdown"] as const;
export type Format = (typeof FORMATS)[number];

export async function writeExport(workspace: Workspace, session: string): Promise<void> {
  const data = await collect(workspace, session);
  await workspace.storage.write(`${SESSIONS}/${session}/export.json`, `${JSON.stringify(data, null, 2)}\n`);
}

/** Made afresh, so it is current while the session still works. */
export async function showExport({ workspace }: Context, named: string | undefined, format: Format): Promise<Outcome> {
  const data = await collect(workspace, await chooseSession(workspace, named));
  return { text: format === "markdown" ? markdownOf(data) : JSON.stringify(data, null, 2), data };
}
