import { resolve } from "node:path";
import { readText } from "./disk.js";
import { continued, diagnosticOf, type Evidence, type Parser, type Reach } from "./tool.js";

const JOB = /^(?:(\S) )?\[\d+\/\d+\] (Built|Building|Replayed|Replaying|Running) ([^\s:]+)/;
const LAKE =
  /^(?<severity>error|warning): (?<file>.{1,500}?\.lean)(?::(?<line>\d+):(?<column>\d+))?: (?:(?:error|warning): )?(?<message>.*)/;
const LEAN =
  /^(?<file>\S.{0,500}?\.lean):(?<line>\d+):(?<column>\d+): (?<severity>error|warning)(?:\([\w.]+\))?: ?(?<message>.*)/;
const BOUNDARY =
  /^(?:(?:error|warning|info|trace)(?:\[\w+\])?:|(?:\S )?\[\d+\/\d+\] |Some (?:required|builds)|Build completed|\S.{0,500}?(?::\d+:\d+(?::| -) |\(\d+,\d+\): ))/;
const UNKNOWN = /^unknown (?:identifier|constant|namespace) [`'](.+?)[`'](?:\s|$)/i;
const IMPORT = /^(?:bad import|unknown module prefix|unknown package|object file .{1,500} of module) '?([^\s']+)/;

const moduleOf = (file: string): string => file.replace(/\.lean$/, "").replaceAll("/", ".");

export const parseLean: Parser = (line, progress) => {
  const [, mark, verb, name] = JOB.exec(line) ?? [];
  if (name && mark === "✖") progress.modules.set(name, "failed");
  else if (name && (verb === "Built" || verb === "Replayed")) progress.modules.set(name, "built");
  if (line.startsWith("Build completed successfully")) progress.succeeded.add("lake");
  if (/^Some (?:required \w+|builds) logged failures/.test(line)) progress.hasLakeFinished = true;
  const groups = line.includes(".lean") ? (LAKE.exec(line) ?? LEAN.exec(line))?.groups : undefined;
  if (!groups) return undefined;
  const diagnostic = diagnosticOf(groups);
  diagnostic.unknownName = UNKNOWN.exec(diagnostic.message)?.[1];
  diagnostic.missingImport = IMPORT.exec(diagnostic.message)?.[1];
  if (diagnostic.missingImport) diagnostic.code = "import";
  if (/^declaration uses .sorry./.test(diagnostic.message)) diagnostic.code = "sorry";
  return continued(diagnostic, (next) => !BOUNDARY.test(next));
};

/** Lake's own name is preferred, since a source folder is no part of it. */
export function leanModule(file: string, known: ReadonlyMap<string, unknown>): string {
  const parts = moduleOf(file).split(".");
  return parts.map((_, start) => parts.slice(start).join(".")).find((name) => known.has(name)) ?? moduleOf(file);
}

export function leanReach({ root, errors, progress }: Evidence): Reach {
  const { modules } = progress;
  const broken = new Set(errors.map((error) => error.module));
  const unloaded = new Set(errors.filter((error) => error.missingImport).map((error) => error.file));
  const hasFailed = (name: string): boolean => broken.has(name) || modules.get(name) === "failed";

  const importsFailure = (file: string): boolean => {
    const own = readText(resolve(root, file));
    if (own === undefined) return true;
    const parts = file.split("/");
    const folders = parts.slice(0, 8).map((_, end) => parts.slice(0, end).join("/"));
    const seen = new Set(importsOf(own));
    for (const name of seen) {
      if (hasFailed(name)) return true;
      if (modules.has(name)) continue;
      for (const folder of folders) {
        const source = readText(resolve(root, folder, `${name.replaceAll(".", "/")}.lean`));
        for (const next of importsOf(source ?? "")) seen.add(next);
      }
    }
    return false;
  };

  return ({ file, code }) => {
    const name = leanModule(file, modules);
    if (unloaded.has(file)) return code === "import";
    if (modules.get(name) === "built" || broken.has(name)) return true;
    return !modules.has(name) && progress.hasLakeFinished && !importsFailure(file);
  };
}

function importsOf(source: string): string[] {
  return [...source.matchAll(/\bimport\s+(?:all\s+)?([\p{L}\p{N}_.'«»]+)/gu)].map(([, name = ""]) =>
    name.replace(/[«»]/g, ""),
  );
}
