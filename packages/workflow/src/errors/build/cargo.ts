import { dirname, relative, resolve } from "node:path";
import { findUpward, readText } from "./disk.js";
import { continued, diagnosticOf, type Evidence, type Parser, type Reach } from "./tool.js";

const HEADER = /^(?<severity>error|warning)(?:\[(?<code>E\d+)\])?: (?<message>.*)/;
const PLACE = /^ *--> (.+):(\d+):(\d+)$/;
const SYNTAX =
  /^(?:expected |unexpected |unterminated |unknown start|mismatched closing|this file contains an unclosed)/;
const RESOLVE = /^E0(?:40[3-8]|41[125]|42[2-68]|43[1-5]|583|603)$/;
const BORROW = /^E0(?:004|005|373|38[1-4]|499|50\d|51[05]|521|59[467]|716)$/;

export const parseCargo: Parser = (line, progress) => {
  const started = /^ +(?:Checking|Compiling) (\S+) v/.exec(line)?.[1];
  if (started && !progress.crates.has(started)) progress.crates.set(started, "started");
  const [, failed, target] = /^error: could not compile `([^`]+)`(?: \(([^)]+)\))?/.exec(line) ?? [];
  if (failed && progress.crates.get(failed) !== "library failed") {
    progress.crates.set(
      failed,
      /^(?:bin|test|example|bench|lib test)/.test(target ?? "") ? "failed" : "library failed",
    );
  }
  if (/^error: (?:failed to run custom build|could not compile .{1,200}\(build script)/.test(line))
    progress.hasStoppedEarly = true;
  if (/^ *Finished .{1,100} target\(s\) in /.test(line)) progress.succeeded.add("cargo");
  const groups = HEADER.exec(line)?.groups;
  if (!groups) return undefined;
  const diagnostic = diagnosticOf(groups);
  const { message } = diagnostic;
  if (SYNTAX.test(message)) diagnostic.code ??= "syntax";
  diagnostic.unknownName = /^(?:cannot find|failed to resolve: use of)[\w ,]+`([^`]+)`/.exec(message)?.[1];
  diagnostic.missingImport = /^(?:unresolved imports?|file not found for module|can't find crate for) `([^`]+)`/.exec(
    message,
  )?.[1];
  const body = continued(diagnostic, (next) => /^(?: *\d* +[|=]|\.\.\.| *(?:-->|:::) |help: |note: )/.test(next));
  const take = (next: string): boolean => {
    if (diagnostic.file) return body.take?.(next) ?? false;
    const [, file, row, column] = PLACE.exec(next) ?? [];
    if (file) Object.assign(diagnostic, { file, line: Number(row), column: Number(column) });
    return file !== undefined;
  };
  return { diagnostic, take };
};

/** An error without a code may come from any phase, so the caller says which to assume. */
function phaseOf(code: string | undefined, unknown: number): number {
  if (code === undefined) return unknown;
  if (code === "syntax") return 0;
  if (RESOLVE.test(code)) return 1;
  return BORROW.test(code) ? 3 : 2;
}

export function cargoReach({ root, errors, progress }: Evidence): Reach {
  const manifests = new Map<string, string | undefined>();
  const manifestOf = (file: string): string | undefined => {
    if (!manifests.has(file)) manifests.set(file, findUpward(dirname(resolve(root, file)), "Cargo.toml"));
    return manifests.get(file);
  };
  return ({ file, code }) => {
    const manifest = manifestOf(file);
    const name = /^[ \t]*name\s*=\s*["']([^"']+)/m.exec((manifest && readText(manifest)) ?? "")?.[1];
    const state = progress.crates.get(name ?? "");
    const own = errors.filter((error) => error.file.endsWith(".rs") && manifestOf(error.file) === manifest);
    if (own.length === 0) return state === "started";
    const inCrate = relative(manifest ? dirname(manifest) : root, resolve(root, file)).replaceAll("\\", "/");
    const needsLibrary = /^(?:src\/main\.rs|src\/bin\/|tests\/|examples\/|benches\/)/.test(inCrate);
    if (state === "library failed" && needsLibrary) return false;
    // The parser stops at the first file it cannot recover from.
    if (own.some((error) => error.code === "syntax")) return false;
    return own.every((error) => phaseOf(error.code, 0) >= phaseOf(code, 4)) || code === "syntax";
  };
}
