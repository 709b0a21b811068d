// Ruff and mypy.

import { diagnosticOf } from "../build/tool.js";
import type { Diagnostic } from "../report.js";
import { countOf, finish, type ReaderKind } from "./reader.js";

const PLACE = String.raw`(?<file>\S.{0,300}?\.(?:pyi?|ipynb|toml))(?::cell \d+)?:(?<line>\d+):(?<column>\d+)`;
const RULE = String.raw`(?<code>[A-Z]+\d+|SyntaxError(?=:)|[a-z]+(?:-[a-z]+)+(?=:)):? (?:\[\*\] )?(?<message>.+)`;
const RUFF_CONCISE = new RegExp(`^${PLACE}: ${RULE}`);
const RUFF_HEADER = new RegExp(`^${RULE}`);
const RUFF_ARROW = new RegExp(`^ *--> ${PLACE}$`);

const MYPY_MESSAGE =
  /^(?<file>\S.{0,300}?\.pyi?):(?<line>\d+)(?::(?<column>\d+))?(?::\d+:\d+)?: error:(?: (?<message>.*))?$/;
const MYPY_CODE = /(?:^| )\[([a-z-]+)\]$/;
const MYPY_MODULE = /(?:for module named|stubs not installed for|^Skipping analyzing) "([^"]+)"/;
const MAX_WRAPPED_LINES = 10;

export const ruff: ReaderKind = {
  checker: "ruff",
  open(sink) {
    let previous = "";
    let hasProblems = false;

    const take = (line: string): boolean => {
      const arrow = RUFF_ARROW.exec(line)?.groups;
      const header = arrow && RUFF_HEADER.exec(previous)?.groups;
      const groups = header ? { ...header, ...arrow } : RUFF_CONCISE.exec(line)?.groups;
      previous = line;

      if (groups?.file) {
        const isSyntax = /^(?:invalid-syntax|SyntaxError|E999)$/.test(groups.code ?? "");
        const code = isSyntax ? "syntax" : groups.code;

        hasProblems = sink.run().isOpen = true;
        sink.report(diagnosticOf({ ...groups, code, file: sink.path(groups.file) }));
        return true;
      }

      // Biome ends with `Found 2 errors.` too.
      const [totals, found, remaining] = /^Found (\d+) errors?(?: \(\d+ fixed, (\d+) remaining\))?\.$/.exec(line) ?? [];
      const isOwn = line === "All checks passed!" || (totals && (hasProblems || remaining));
      if (!isOwn) return false;

      hasProblems = false;
      finish(sink.run(), Number(remaining ?? found ?? 0));
      return true;
    };

    return { take };
  },
};

export const mypy: ReaderKind = {
  checker: "mypy",
  open(sink) {
    let problem: Diagnostic | undefined;
    /** With `--pretty`, a message wraps, and its code comes last. */
    let wrapped: string[] = [];

    const end = (): void => {
      if (!problem) return;

      const whole = [problem.message, ...wrapped].join(" ").trim();
      const code = MYPY_CODE.exec(whole)?.[1];
      const message = code ? whole : problem.message;
      const unknownName = /^Name "([^"]+)" is not defined/.exec(message)?.[1];

      sink.report({ ...problem, message, code, unknownName, missingImport: MYPY_MODULE.exec(message)?.[1] });
      problem = undefined;
      wrapped = [];
    };

    const take = (line: string): boolean => {
      const groups = MYPY_MESSAGE.exec(line)?.groups;
      const isTotals = /^Found \d+ errors? in \d+ files? \(|^Success: no issues found in /.test(line);
      if (groups || isTotals || !/^\S/.test(line)) end();

      if (groups?.file) {
        sink.run().isOpen = true;
        problem = diagnosticOf({ ...groups, file: sink.path(groups.file) });
      } else if (problem) wrapped.push(line);
      if (MYPY_CODE.test(line) || wrapped.length >= MAX_WRAPPED_LINES) end();

      if (isTotals) finish(sink.run(), countOf(line, "error"));
      if (isTotals && line.includes("errors prevented further checking")) sink.run().isPartial = true;
      return isTotals || groups !== undefined;
    };

    return { take, end };
  },
};
