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

/** Looks for drift and damage. With `shouldFix`, it first mends what needs no decision of a person. */
export async function validate(context: Context, shouldFix: boolean): Promise<Validation> {
  const { fixed, failure } = shouldFix ? await mend(context) : { fixed: [], failure: undefined };

  const findings = await findAll(context);
  if (failure && findings.every(({ message }) => message !== failure.message)) findings.unshift(failure);
  const known = await swapStoredKeys(context, findings.map(keyOf));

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

async function mend({ board }: Context): Promise<{ fixed: string[]; failure?: Finding }> {
  try {
    return { fixed: await board.fix() };
  } catch (error) {
    if (!(error instanceof IdumbError)) throw error;

    const failure = { code: "STATUS_SYNC_FAILED", message: error.message, fix: "Mend that, then run this again." };
    return { fixed: [], failure };
  }
}

function keyOf({ key, message }: Finding): string {
  return digest(key ?? message);
}

function dataOf({ code, message, fix }: Finding): Finding {
  return { code, message, fix };
}

/** Stores these findings' keys, and gives the previous ones. A file that cannot be written hides no finding. */
async function swapStoredKeys({ workspace, invokedVia }: Context, keys: string[]): Promise<Set<string>> {
  // A clean result is no reason to create iDumb's folder.
  if (invokedVia === "cli" && keys.length === 0 && !existsSync(join(workspace.root, ".idumb"))) return new Set();

  let known: string[] = [];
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
