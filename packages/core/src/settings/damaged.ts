import { stripComments } from "jsonc-parser";
import type { JsonObject } from "../json.js";
import type { Settings } from "./schema.js";

/** What one file says. */
export interface Layer {
  /** Its valid settings, in the schema's spelling and without defaults. */
  given: JsonObject;
  /** One sentence for each setting that was passed over. */
  problems: string[];
  /** Why the text as a whole cannot be read, if it cannot. */
  damage?: string | undefined;
}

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
export function whenUnreadable(cause: string, last: JsonObject = {}): Layer {
  const given = { ...last, roles: { ...(last.roles as Roles | undefined), "*": "reader" } };
  const damage = `The file cannot be read (${cause})`;

  return { given, problems: [`${damage}. Until it can, agents with no known role can only read.`], damage };
}

/** The same for the personal file, which must not stop the agents of every project. */
export function keepingLast(cause: string, last: JsonObject): Layer {
  return { given: last, problems: [`The file cannot be read (${cause}). Until it can, what was last read holds.`] };
}
