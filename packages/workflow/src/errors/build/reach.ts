import { resolve } from "node:path";
import { cargoReach } from "./cargo.js";
import { isGone } from "./disk.js";
import { goReach } from "./go.js";
import { leanReach } from "./lean.js";
import type { Evidence, Reach } from "./tool.js";
import { tscReach } from "./tsc.js";

/** For a failed build whose errors were all read. In doubt, a file was not reached. */
export function reachOf(evidence: Evidence): Reach {
  const lean = leanReach(evidence);
  const tsc = tscReach(evidence);
  const cargo = cargoReach(evidence);
  const go = goReach(evidence);
  return (error) => {
    const { file, code } = error;
    if (isGone(resolve(evidence.root, file))) return true;
    if (evidence.progress.hasStoppedEarly) return false;
    if (file.endsWith(".lean")) return lean(error);
    if (code?.startsWith("TS")) return tsc(error);
    if (file.endsWith(".rs")) return cargo(error);
    if (file.endsWith(".go")) return go(error);
    const own = evidence.errors.filter((other) => other.file === file);
    return own.length > 0 && !own.some((other) => other.missingImport);
  };
}
