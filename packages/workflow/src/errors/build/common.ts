import { diagnosticOf, type Parser } from "./tool.js";

const MESSAGE =
  /^(?<file>\S.{0,500}?):(?<line>\d+)(?::(?<column>\d+))?: (?:fatal )?(?<severity>error|warning)(?:\[(?<code>\w+)\])?: (?<message>.*)/;

export const parseCommon: Parser = (line, progress) => {
  if (/^(?:error\b|make.{0,6}: \*\*\*|FAIL\b)/.test(line)) progress.hasFailureLine = true;
  const groups = MESSAGE.exec(line)?.groups;
  if (!groups) return undefined;
  const diagnostic = diagnosticOf(groups);
  diagnostic.unknownName =
    /^(?:use of undeclared identifier '|['‘](?=\w+['’] (?:undeclared|was not declared)))(\w+)/.exec(
      diagnostic.message,
    )?.[1];
  diagnostic.missingImport = /^(\S+): No such file/.exec(diagnostic.message)?.[1];
  return { diagnostic };
};
