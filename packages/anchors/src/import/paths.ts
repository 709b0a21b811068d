import type { Rule } from "@idumb/core";
import type { Action } from "./actions.js";
import { anyOf, pattern, spansIn, type Wording } from "./sentences.js";
import { isPath, pathGlob } from "./spans.js";

const KIND = anyOf(`
  the a an any all anything everything files? code contents? of in under inside within from generated auto-?generated vendored
  compiled built build output artifacts? director(?:y|ies) folders? like such-as matching root lock-?files? types sources?
  client values? real local ending with submodules? tree subdirector(?:y|ies) subfolders? entire whole upstream third-party legacy`);
const NAMED = pattern`^(?:${KIND} )*(§\d+)(?: ${KIND})*$`;
const MADE_BY_TOOL =
  /^(?:the |any )?(?:(?:auto-?)?generated|vendored|shadcn\S*)(?: [a-z]+){1,3} (?:in|under|at) (§\d+)$/;
const DESCRIBED = /^((?:[a-z-]+ ){1,4})(in|under|inside|like|such as) (?:the )?(§\d+)(?: directory| folder)?$/;
const SOME_ONLY = /\b(?:existing|old|older|applied|released|merged|committed|other|unrelated|that|you)\b/;
const CI =
  /^(?:the |any )?(?:ci|(?:ci|github actions?) (?:workflows?|config\w*|pipelines?)|github workflows)(?: files)?$/;
const LOCKFILES = ["package-lock.json", "pnpm-lock.yaml", "*.lock"];

/** Reads an action as a ban on changing, reading or staging files. */
export function pathRuleOf({ verb, object }: Action, wording: Wording): Rule | undefined {
  if (verb === "edit" && /^(?:the |any )?lock ?files?$/.test(object)) return { denyPaths: LOCKFILES };
  if (verb === "edit" && CI.test(object)) return { denyPaths: [".github/workflows/", ".gitlab-ci.yml"] };

  const mark = (NAMED.exec(object) ?? MADE_BY_TOOL.exec(object))?.[1] ?? describedIn(object, wording);
  const [span = ""] = spansIn(mark, wording);
  const isFolder = /\b(?:(?:sub)?director(?:y|ies)|folder|under|files in)\b/.test(object) && /^[\w.-]+$/.test(span);
  const isStem = verb === "edit" && /^[\w.-]+\.\*$/.test(span);
  if (!isPath(span) && !isFolder && !isStem) return undefined;

  const glob = pathGlob(span);
  const except = /^(?:\*\*\/)?\.env\.?\*$/.test(glob) ? [".env.example", ".env.sample", ".env.template"] : [];

  if (verb === "edit" || verb === "update") return { denyPaths: [glob], except };
  if (verb === "create" && /^(?:an? )?§\d+$/.test(object) && /\block\b|\/$/.test(span)) return { denyPaths: [glob] };
  if (verb === "read") return { denyReads: [glob], except };
  if (verb === "" && /\/\**$/.test(span)) return { denyPaths: [glob] };
  if (!/^(?:commit|stage|delete)$/.test(verb) || (verb === "delete" && /\b(?:in|from|under)\b/.test(object)))
    return undefined;

  // A file that may not be committed, or deleted, may still be written.
  const programs = verb === "delete" ? ["rm", "git rm"] : ["git add"];
  const keepsFile = verb === "delete" ? ["git rm --cached"] : [];
  const name = glob.replace(/^\/|\/\**$/g, "");
  const forms = span.endsWith("/") ? [name, `${name}/*`] : [name];
  return {
    denyCommands: programs.flatMap((program) =>
      forms.flatMap((form) => [`${program} ${form}`, `${program} * ${form}`]),
    ),
    except: [...programs.flatMap((program) => except.map((file) => `${program} ${file}`)), ...keepsFile],
  };
}

/** "The fixtures in §0" is all of the folder if it is named after them. "The comments in §0" is a part of it. */
function describedIn(object: string, wording: Wording): string {
  const [, kind = "", link = "", mark = ""] = DESCRIBED.exec(object) ?? [];
  if (SOME_ONLY.test(kind)) return "";
  if (/like|such as/.test(link)) return mark;

  const folder =
    spansIn(mark, wording)[0]
      ?.toLowerCase()
      .match(/[\w-]+/g)
      ?.at(-1) ?? "";
  const noun =
    kind
      .replace(/ (?:files?|code) $/, "")
      .trim()
      .split(" ")
      .at(-1) ?? "";
  return noun.length > 2 && folder.replace(/s$/, "") === noun.replace(/s$/, "") ? mark : "";
}

const PRONOUN =
  /^(?:|it|them|these|those|this|(?:this|that|these|those|its|the) (?:files?|director(?:y|ies)|folders?|contents|package|crate)|files (?:here|in this (?:directory|folder))|anything (?:here|there|in it))$/;

/** Wherever they stand in their sentence, these paths are what is generated. */
const CALLED_GENERATED =
  /(?<!§\d+ (?:files )?)\bunder ((?:§\d+(?:,? and |, )?)+) are (?:auto-?)?generated\b|\bfrom (?:the )?auto-?generated (§\d+)$/;

export function isPronoun(object: string): boolean {
  return PRONOUN.test(object);
}

/** The paths that "do not edit it" refers to: those that the words before it are about, and not their sources. */
export function subjectsOf(earlier: string, wording: Wording): string[] {
  const leading =
    /^(?:the |all |files |everything |in |under |matching |generated |(?<=generated )(?:directories|folders|output|code) )*((?:§\d+(?:,? and |, )?)+)/.exec(
      earlier,
    )?.[1];
  const called = CALLED_GENERATED.exec(earlier)?.slice(1).find(Boolean);
  if (called) return pathsIn(called, wording);

  const subject = leading ?? earlier.split(/\b(?:from|by|see|via|with|edit|run|using|source|update|change)\b/)[0] ?? "";
  const isEnvFile = / in §\d+$/.test(subject) && /^\.env(?:\.local)?$/.test(spansIn(subject, wording).join());
  if (!leading && !isEnvFile && !/generat|vendor|output|compiled/.test(subject)) return [];

  // "§0 in §1" is not every §0, unless its name says that it is generated.
  const isPlaced = /^[^§]*§\d+ (?:files )?(?:in|under) §/.test(earlier);
  if (leading && isPlaced && !/generated|\.gen\./.test(spansIn(leading, wording).join())) return [];

  const paths = pathsIn(subject, wording);
  return leading || paths.length === 1 ? paths : [];
}

function pathsIn(text: string, wording: Wording): string[] {
  const marks = text.match(/§\d+/g) ?? [];
  return marks.filter((mark) => spansIn(mark, wording).every(isPath));
}
