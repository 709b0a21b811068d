import type { Rule } from "@idumb/core";
import { isCommand } from "./spans.js";

/** Confines a rule of a nested file to that file's folder. */
export function inFolder(rule: Rule, written: string): Rule {
  const folder = written.replaceAll("\\", "/").replace(/^\.(?:\/|$)|\/$/g, "");
  if (!folder) return rule;

  const prefix = folder.replace(/[[\]()*?{}]/g, "\\$&");
  const place = (glob: string): string => {
    // A nested file may give a path from the root, or from the home folder.
    if (glob.startsWith(`${folder}/`) || glob.startsWith("~")) return glob;

    const isAtAnyDepth = !glob.replace(/\/$/, "").includes("/");
    return isAtAnyDepth ? `${prefix}/**/${glob}` : `${prefix}/${glob.replace(/^\//, "")}`;
  };

  const placed = { ...rule };
  const isAboutFiles = rule.denyPaths ?? rule.askPaths ?? rule.denyReads ?? rule.denyContent;
  if (!isAboutFiles) return { ...rule, under: folder };

  for (const key of ["denyPaths", "askPaths", "denyReads", "in"] as const) {
    const globs = rule[key];
    if (globs) placed[key] = globs.map(place);
  }
  if (rule.denyContent) placed.in ??= [`${prefix}/**`];
  if (rule.except)
    placed.except = rule.except.map((glob) => (isCommand(glob) || glob.includes(" ") ? glob : place(glob)));

  return placed;
}
