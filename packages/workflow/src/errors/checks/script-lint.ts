// ESLint and Biome.

import { diagnosticOf } from "../build/tool.js";
import type { Diagnostic } from "../report.js";
import { countOf, finish, type ReaderKind } from "./reader.js";

const ESLINT_FILE = /^(?:[A-Za-z]:)?[^\s:][^:]*\.\w+$/;
const ESLINT_PROBLEM = /^ +(?<line>\d+):(?<column>\d+) +(?<severity>error|warning) +(?<message>\S.*)/;
const BIOME_HEADER =
  /^(?<file>\S.{0,300}?)(?::(?<line>\d+):(?<column>\d+))? (?<code>(?:lint|assist|suppressions)\/\S+|parse|format|organizeImports|plugin|deserialize) +(?:FIXABLE +)?━+$/;

export const eslint: ReaderKind = {
  checker: "eslint",
  open(sink) {
    let file: string | undefined;
    /** A message of several lines has its rule after the last. */
    let problem: Diagnostic | undefined;

    const end = (): void => {
      if (problem) sink.report(problem);
      problem = undefined;
    };

    const takeRule = (open: Diagnostic, text: string): void => {
      const rule = /(?<= {2})[\w@/-]+$/.exec(text)?.[0];
      if (open.message.startsWith("Parsing error")) open.code = "syntax";
      else if (rule) open.code = rule;

      if (rule && open.message === text) open.message = text.slice(0, -rule.length);
      if (open.code) end();
    };

    const take = (line: string): boolean => {
      const groups = file ? ESLINT_PROBLEM.exec(line)?.groups : undefined;
      if (file && groups) {
        end();
        sink.run().isOpen = true;
        problem = diagnosticOf({ ...groups, file: sink.path(file) });
        takeRule(problem, problem.message);
        return true;
      }

      const isTotals = /^✖ \d+ problems? \(\d+ errors?, /.test(line);
      const isFile = ESLINT_FILE.test(line) && (!problem || /^(?:[A-Za-z]:)?[\\/]/.test(line));
      if (isTotals || isFile) end();
      if (isFile) file = line;
      if (problem) takeRule(problem, line);

      if (isTotals) {
        file = undefined;
        finish(sink.run(), countOf(line, "problem"));
      }
      if (/^Oops! Something went wrong|\beslint: (?:command )?not found/.test(line)) sink.run().isOpen = true;
      return isTotals;
    };

    return { take, end };
  },
};

export const biome: ReaderKind = {
  checker: "biome",
  open(sink) {
    let problem: Diagnostic | undefined;
    let isInBody = false;
    let isInTotals = false;

    const take = (line: string): boolean => {
      const groups = line.endsWith("━") ? BIOME_HEADER.exec(line)?.groups : undefined;
      if (groups?.file) {
        const code = groups.code === "parse" ? "syntax" : groups.code;
        problem = diagnosticOf({ ...groups, code, file: sink.path(groups.file) });
        isInBody = true;
        return true;
      }

      // The first mark under the header gives the severity. Mere information is not tracked.
      const [, mark, message = ""] = /^ {2}([×✖!⚠iℹ]) (.+)/.exec(line) ?? [];
      if (problem && mark) {
        const severity = "×✖".includes(mark) ? "error" : "warning";
        if (!"iℹ".includes(mark)) sink.report({ ...problem, message, severity });
        problem = undefined;
      }

      isInBody &&= line === "" || line.startsWith(" ");
      if (isInBody) return true;

      if (isInTotals && /^Found \d+ (?:error|warning|info)s?\.$/.test(line)) {
        sink.run().counted += countOf(line, "error") + countOf(line, "warning");
        return true;
      }

      if (/^Diagnostics not shown: /.test(line)) sink.run().isPartial = true;
      isInTotals = /^Checked [1-9]\d* files? in \d/.test(line);
      if (isInTotals) finish(sink.run());
      return isInTotals;
    };

    return { take };
  },
};
