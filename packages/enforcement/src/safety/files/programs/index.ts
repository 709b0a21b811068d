import { list } from "../../../shell/text.js";
import { INTERPRETERS } from "../code/index.js";
import type { Program, Programs } from "../scene.js";
import { ARCHIVERS } from "./archives.js";
import { BUILTINS } from "./builtins.js";
import { DEVICE_TOOLS } from "./devices.js";
import { FEEDERS } from "./feeders.js";
import { FILTERS } from "./filters.js";
import { FINDERS } from "./find.js";
import { LISTERS } from "./listers.js";
import { REMOVERS } from "./removers.js";
import { SYNCERS } from "./rsync.js";
import { TRANSFERS } from "./transfers.js";
import { WRITERS } from "./writers.js";

function byName(...tables: Programs[]): Map<string, Program> {
  const entries = tables.flatMap((table) => Object.entries(table));
  return new Map(entries.flatMap(([names, program]) => list(names).map((name) => [name, program] as const)));
}

const LOSING = byName(ARCHIVERS, DEVICE_TOOLS, FINDERS, INTERPRETERS, REMOVERS, SYNCERS, TRANSFERS, WRITERS);
/** These lose nothing, but decide what the others are given. */
const INFORMING = byName(BUILTINS, FEEDERS, FILTERS, LISTERS);

/** Drops a version or a file system from a name, and the `g` that GNU's tools have on macOS. */
function plainName(name: string): string {
  return name
    .replace(/^(python|pypy|ruby|perl|php)[\d.]+$/, "$1")
    .replace(/^(mkfs|newfs)[._].*/, "$1")
    .replace(/^g(?=(rm|mv|cp|ln|dd|find|xargs|tar|shred|truncate|sed|sort)$)/, "");
}

export function mayLoseFiles(name: string): boolean {
  return LOSING.has(plainName(name));
}

export function programNamed(name: string): Program | undefined {
  const plain = plainName(name);
  const [losing, informing] = [LOSING.get(plain), INFORMING.get(plain)];
  if (!losing || !informing) return losing ?? informing;

  return (invocation, scene) => losing(invocation, scene) ?? informing(invocation, scene);
}
