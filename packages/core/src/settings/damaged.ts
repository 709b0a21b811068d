import { stripComments } from "jsonc-parser";
import { type Settings, settingsSchema } from "./schema.js";

type Roles = Settings["roles"];

const ROLES_SECTION = /\broles["']?\s*:([^}]*)/gi;
const LIMITING_ENTRY = /(?<![\w./-])([\w./-]+)["']?\s*:\s*["']?(coordinator|planner|verifier|reader|reviewer)\b/gi;

/** The roles that limit an agent, from text that is not valid JSON. A slip in the file must not free those agents. */
export function limitsInDamagedText(text: string): Roles {
  const sections = [...stripComments(text).matchAll(ROLES_SECTION)];
  const entries = sections.flatMap(([, section = ""]) => [...section.matchAll(LIMITING_ENTRY)]);

  return Object.fromEntries(entries.map(([, agent, role = ""]) => [agent, role.toLowerCase()]));
}

/** What holds when nothing of the file can be read. Any of the user's own agents may have had a role in it. */
export function whenUnreadable(
  cause: string,
  last: Settings = settingsSchema.parse({}),
): { settings: Settings; problems: string[] } {
  const settings: Settings = { ...last, roles: { ...last.roles, "*": "reader" } };
  const problem = `The file cannot be read (${cause}). Until it can, agents with no known role can only read.`;

  return { settings, problems: [problem] };
}
