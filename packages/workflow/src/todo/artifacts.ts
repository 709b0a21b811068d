import { posix } from "node:path";
import { type Field, fieldLine } from "./fields.js";
import { decodePath, encodePath } from "./text.js";
import type { Artifact } from "./types.js";

const KEY = /^(?:(?:research|implementation) )?(?:research|reports?|plans?|summary|summaries|artifacts?)(?: v?\d+)?$/;
const LINK = /\]\((?:<([^<>]{1,1000})>|([^\s()]{1,1000})(?: "[^"]{0,200}")?)\)/g;
const BARE = /^(?:[-*+] +)?(?:[\w *()-]{1,60}:\** +)?[[`]?([^\s[\]`()]{1,1000}\.\w{1,8})[\]`]?(?: +[(-].*)?$/;
const KEYS = { report: "Research", plan: "Plan", summary: "Implementation Summary" } as const;

export const holdsArtifacts = (field: Field): boolean => KEY.test(field.key);

export function artifactsIn(fields: Field[], folder: string): Artifact[] {
  const found = new Map<string, Artifact>();
  for (const field of fields.filter(holdsArtifacts)) {
    const children = field.children.filter((line) => !line.isHidden).map((line) => line.text);
    for (const text of [field.value, ...children]) {
      for (const path of pathsIn(text.trim(), folder)) {
        const kind = kindOf(field.key, text.slice(0, 200));
        found.set(`${kind} ${path}`, { kind, path });
      }
    }
  }
  return [...found.values()];
}

function pathsIn(text: string, folder: string): string[] {
  const links = [...text.matchAll(LINK)].map((match) => match[1] ?? match[2] ?? "");
  const bare = links.length === 0 ? BARE.exec(text)?.[1] : undefined;
  return (bare && /\/|\.md$/i.test(bare) ? [bare] : links)
    .filter((target) => !/^(?:[a-z][a-z+.-]*:|#)/i.test(target))
    .map((target) => resolve(target.split("#")[0] ?? "", folder, bare === undefined));
}

/** Links start at the file and bare paths at the root, unless their first folder shows otherwise. */
function resolve(target: string, folder: string, isLink: boolean): string {
  const path = decodePath(target.replaceAll("\\", "/"));
  const isFromRoot = path.startsWith("/") || path.startsWith(".opencode/") || path.startsWith(`${folder}/`);
  const isFromFile = /^\.\.?\//.test(path) || (!isFromRoot && (isLink || /^\d+_/.test(path)));
  return posix.join(isFromFile ? folder : ".", path);
}

function kindOf(key: string, text: string): Artifact["kind"] {
  const hint = key.startsWith("artifact") ? text.toLowerCase() : key;
  if (/\bplans?\b/.test(hint)) return "plan";
  return /summar/.test(hint) && !/research/.test(hint) ? "summary" : "report";
}

export function artifactLine(bullet: string, { kind, path }: Artifact, folder: string): string {
  const relative = encodePath(posix.relative(posix.join("/", folder), posix.join("/", path)));
  const target = resolve(relative, folder, true) === posix.join(".", path) ? relative : `./${relative}`;
  return fieldLine(bullet, KEYS[kind], `[${encodePath(posix.basename(path))}](${target})`);
}
