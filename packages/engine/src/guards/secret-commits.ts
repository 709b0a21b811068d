import { relative } from "node:path";
import { excerpt, type ProjectSecrets, Refusal } from "@idumb/core";
import { type Added, contentOf } from "../secrets/commit-content.js";
import { planCommits } from "../secrets/commit-plan.js";
import { ALLOW } from "../verdict.js";
import type { Guard } from "./guard.js";

const MAX_NAMED = 5;

/** A secret in a commit outlives its removal, so the user is asked first. */
export const secretCommits: Guard = async (use, { call, facts, secrets, settings }) => {
  if (use.kind !== "shell" || !call || !secrets || !settings.secrets.enabled) return ALLOW;

  const plans = planCommits(call, use.cwd, facts?.place.root ?? use.cwd);
  if (plans.length === 0) return ALLOW;

  const content = (await Promise.all(plans.map(contentOf))).flat();
  secrets.mention(content.map(({ path }) => path));
  secrets.look("wide");

  const found = new Set((await secrets.namesIn(use.command)).map((name) => `the value of ${name}`));
  for (const added of content) {
    const what = await secretIn(secrets, added, excerpt(relative(use.cwd, added.path), 100));
    if (what) found.add(what);
  }
  if (found.size === 0) return ALLOW;

  const more = found.size > MAX_NAMED ? `, and ${found.size - MAX_NAMED} more` : "";
  const reason = `This would commit ${[...found].slice(0, MAX_NAMED).join(", ")}${more}.`;
  const next = "Leave secret files out of the commit and add them to .gitignore. Have code read a secret by its name.";
  return { kind: "ask", refusal: new Refusal("SECRET_HIDDEN", reason, next) };
};

/** A .npmrc or a .pem often holds nothing secret, so only a new .env or a listed file counts by its name alone. */
async function secretIn(secrets: ProjectSecrets, added: Added, name: string): Promise<string | undefined> {
  const kind = secrets.kindOf(added.path);

  if (kind) {
    const countsByName = added.isNewFile && (kind === "env" || kind === "listed");
    const isSecret = countsByName || (await secrets.find(added.text)).length > 0;
    return isSecret ? `the secret file ${name}` : undefined;
  }

  const [variable] = await secrets.namesIn(added.text);
  return variable && `the value of ${variable} in ${name}`;
}
