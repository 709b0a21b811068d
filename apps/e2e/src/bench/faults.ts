import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";

/** iDumb passes over its own faults, and a hook that gave up early would look fast. */
export function assertNoFault(root: string): void {
  const path = join(root, ".idumb/logs/idumb.log");
  const log = existsSync(path) ? readFileSync(path, "utf8") : "";
  if (/^\S+ (WARN|ERROR) /m.test(log)) throw new Error(`iDumb logged a fault:\n${log.slice(0, 3000)}`);
}
