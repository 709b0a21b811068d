import { list } from "../../../shell/text.js";
import type { Tool } from "../tool.js";
import { CLOUDS } from "./clouds.js";
import { CLUSTERS } from "./clusters.js";
import { CONSOLES } from "./consoles.js";
import { CONTAINERS } from "./containers.js";
import { FORGES } from "./forges.js";
import { HOSTING } from "./hosting.js";
import { HTTP } from "./http.js";
import { INFRASTRUCTURE } from "./infrastructure.js";
import { INLINE_CODE } from "./inline-code.js";
import { LAUNCHERS } from "./launchers.js";
import { MIGRATIONS } from "./migrations.js";
import { PUBLISHING } from "./publishing.js";
import { REMOTE_SHELLS } from "./remote-shells.js";
import { SQL_CLIENTS } from "./sql-clients.js";
import { STORAGE } from "./storage.js";
import { STORES } from "./stores.js";
import { TRANSFERS } from "./transfers.js";

export const TOOLS: Tool[] = [
  CLOUDS,
  CLUSTERS,
  CONSOLES,
  CONTAINERS,
  FORGES,
  HOSTING,
  HTTP,
  INFRASTRUCTURE,
  INLINE_CODE,
  LAUNCHERS,
  MIGRATIONS,
  PUBLISHING,
  REMOTE_SHELLS,
  SQL_CLIENTS,
  STORAGE,
  STORES,
  TRANSFERS,
].flat();

const byName = new Map<string, Tool[]>();
for (const tool of TOOLS) {
  for (const name of list(tool.names)) byName.set(name, [...(byName.get(name) ?? []), tool]);
}

/** A program may have a row in several families, as `dotnet` has for migrations and for publishing. */
export function toolsNamed(program: string): Tool[] {
  return byName.get(program) ?? [];
}
