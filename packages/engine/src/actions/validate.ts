import { existsSync } from "node:fs";
import { join } from "node:path";
import { digest, escapeMarkers, IdumbError, plural } from "@idumb/core";
import type { Context, Outcome } from "./context.js";
import { type Finding, findAll } from "./validate/checks.js";

/** A model pays for each line. */
const MAX_SHOWN = 30;

export interface Validation extends Outcome {
  data: {
    findings: Finding[];
    /** What `shouldFix` mended. */
    fixed: string[];
    /** The findings that the previous validation did not have. */
    fresh: Finding[];
  };
}

export async function validate(context: Context, shouldFix: boolean): Promise<Validation> {
  const failures: Finding[] = [];
  const fixed = await (shouldFix ? context.board.fix() : Promise.resolve([])).catch((error: unknown) => {
    if (!(error instanceof IdumbError)) throw error;
    failures.push({ code: "STATUS_SYNC_FAILED", message: error.message, fix: "Mend that, then run this again." });
    return [];
  });
  const found = await findAll(context);
  const findings = [...failures.filter(({ message }) => found.every((one) => one.message !== message)), ...found];
  const known = await record(context, findings.map(keyOf));
  const shown = context.invokedVia === "cli" ? findings : findings.slice(0, MAX_SHOWN);
  const hidden = shown.length < findings.length ? " `idumb validate` lists them all." : "";
  const lines = [
    ...fixed.map((what) => `Mended: ${what}`),
    ...shown.map(({ code, message, fix }) => `${code}: ${message}\n  ${fix}`),
    findings.length > 0 ? `${plural(findings.length, "finding")}.${hidden}` : "No findings.",
  ];
  const fresh = findings.filter((finding) => !known.has(keyOf(finding)));
  const data = { findings: findings.map(dataOf), fixed, fresh: fresh.map(dataOf) };
  return { text: escapeMarkers(lines.join("\n")), data, isFinding: findings.length > 0 };
}

function keyOf({ key, message }: Finding): string {
  return digest(key ?? message);
}

function dataOf({ code, message, fix }: Finding): Finding {
  return { code, message, fix };
}

/** Gives the previous validation's keys. Where nothing can be written, the findings are still reported. */
async function record({ workspace, invokedVia }: Context, keys: string[]): Promise<Set<string>> {
  let known: string[] = [];
  if (invokedVia === "cli" && keys.length === 0 && !existsSync(join(workspace.root, ".idumb"))) return new Set();
  await workspace.state
    .update((state) => {
      known = state.lastValidation?.findings ?? [];
      // An earlier tool's file may be in git, so it is not rewritten just to say that all is well.
      if (keys.length === 0 && state.earlier && !state.lastValidation) return state;
      return { ...state, lastValidation: { at: new Date().toISOString(), findings: keys } };
    })
    .catch((error: unknown) => {
      if (!(error instanceof IdumbError)) throw error;
    });
  return new Set(known);
}
