import { continued, diagnosticOf, type Evidence, type Parser, type Reach } from "./tool.js";

const PLAIN =
  /^(?<file>\S.{0,500}?)\((?<line>\d+),(?<column>\d+)\): (?<severity>error|warning) (?<code>TS\d+): (?<message>.*)/;
const PRETTY =
  /^(?<file>\S.{0,500}?):(?<line>\d+):(?<column>\d+) - (?<severity>error|warning) (?<code>TS\d+): (?<message>.*)/;
const GLOBAL = /^error (?<code>TS\d+): (?<message>.*)/;
const SYNTAX = /^TS(?:1\d{3}|8\d{3}|170\d\d|2657|2809)$/;
/** The checker also uses codes from 1000, so only these are sure to come from the parser. */
const PARSER = /^TS(?:100[2-5]|1010|1109|1110|112[6-8]|113[4-6]|1146|116[01]|143[45]|17002|17008)$/;

export const parseTsc: Parser = (line, progress) => {
  if (/^(?:.{0,20}[-\]] )?Found 0 errors\b/.test(line)) progress.succeeded.add("tsc");
  const groups = line.includes(" TS")
    ? (PLAIN.exec(line) ?? PRETTY.exec(line) ?? GLOBAL.exec(line))?.groups
    : undefined;
  if (!groups) return undefined;
  const diagnostic = diagnosticOf({ file: "tsconfig.json", ...groups });
  diagnostic.unknownName = /(?:^Cannot find name(?:space)?|has no exported member(?: named)?) '([^']+)'/.exec(
    diagnostic.message,
  )?.[1];
  diagnostic.missingImport = /^Cannot find module '([^']+)'/.exec(diagnostic.message)?.[1];
  return continued(diagnostic, (next) => /^ {2,}\S/.test(next));
};

export function tscReach({ errors }: Evidence): Reach {
  const own = errors.filter((error) => error.code?.startsWith("TS"));
  if (own.length === 0 || own.some((error) => error.file.endsWith(".json"))) return () => false;
  const hasSyntaxErrors = own.some((error) => SYNTAX.test(error.code ?? ""));
  return ({ code = "" }) => !hasSyntaxErrors || PARSER.test(code);
}
