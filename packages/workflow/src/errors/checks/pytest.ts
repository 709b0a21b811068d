import { addMessage, type Failure, isLibrary, reportFailure } from "./failure.js";
import { countOf, finish, type ReaderKind } from "./reader.js";

const MAX_FAILURES = 5000;
const MAX_FRAMES = 200;

const SECTION = /^={2,} (.+) ={2,}$/;
const TITLE = /^_+ (?:ERROR (?:at \w+ of|collecting) )?([^_ ].*|_\S.*) _+$/;
const FRAME = /^(\S.{0,300}?\.py):(\d+):(?: in \S+| [\w.]+)?$|^(?:E)? +File "(.+)", line (\d+)/;
const SUMMARY = /^(?:FAILED|ERROR) (\S.{0,300}?\.py)(?:::([^\s[]+(?:\[.*?\](?= - |$))?))?(?: - (.*))?$/;
const PROGRESS = /^(\S.{0,300}?\.py)(?: [.FEsxX]+|::(.+) (PASSED|FAILED|ERROR))(?: +\[ *\d+%\])?$/;
const TOTALS =
  /^(?:=+ )?(?:no tests ran|(?:\d+ [a-z]+(?: [a-z]+)?, )*\d+ (?:passed|failed|errors?|skipped|deselected|x[a-z]+|warnings?|rerun|subtests passed)) in [\d.]+s/;

function takeTraceback(failure: Failure, line: string): void {
  const [, file, row, nativeFile, nativeRow] = FRAME.exec(line) ?? [];
  const path = file ?? nativeFile;

  if (path) {
    // Python prints the innermost frame last.
    if (!isLibrary(path)) failure.frames.unshift({ file: path, line: Number(row ?? nativeRow), column: 0 });
    failure.frames.splice(MAX_FRAMES, 1);
  } else if (/^(?:During handling of the above|The above exception was)/.test(line)) {
    failure.message = [];
    failure.frames = [];
  } else if (/^(?:E +)?[\w.]*(?:Error|Exception)(?::|$)/.test(line) && !/^[\w.]+:/.test(failure.message[0] ?? "")) {
    // The source line of a syntax error comes before its name.
    failure.message.unshift(line.replace(/^E +/, ""));
  } else if (line.startsWith("E ")) addMessage(failure, line.slice(1));
}

export const pytest: ReaderKind = {
  checker: "pytest",
  open(sink) {
    /** Tracebacks wait for the short summary, which alone gives each test's file. */
    let tracebacks: Failure[] = [];
    let current: Failure | undefined;
    let section: "none" | "progress" | "failures" | "summary" = "none";

    const end = (): void => {
      for (const failure of tracebacks) {
        const isFile = failure.test?.endsWith(".py");
        const test = failure.test?.replace(/^[^[]+/, (name) => name.replaceAll(".", "::"));
        reportFailure(sink, isFile ? { ...failure, file: failure.test, test: undefined } : { ...failure, test });
      }
      tracebacks = [];
      current = undefined;
    };

    const takeSummary = (line: string): void => {
      const [, file, test, brief = ""] = SUMMARY.exec(line) ?? [];
      if (!file) return;

      const title = test?.replace(/^[^[]+/, (name) => name.replaceAll("::", ".")) ?? file;
      const namesakes = tracebacks.filter((failure) => failure.test === title);
      const traceback = namesakes.find(({ frames }) => frames.at(-1)?.file.endsWith(file)) ?? namesakes[0];
      tracebacks = tracebacks.filter((failure) => failure !== traceback);

      const message = traceback?.message.length ? traceback.message : [brief];
      reportFailure(sink, { file, test, message, frames: traceback?.frames ?? [] });
    };

    const takeFailures = (line: string): void => {
      const test = TITLE.exec(line)?.[1];

      if (test) {
        current = { test, message: [], frames: [] };
        if (tracebacks.length <= MAX_FAILURES) tracebacks.push(current);
      } else if (/^-+ Captured /.test(line)) current = undefined;
      else if (current) takeTraceback(current, line);
    };

    const take = (line: string): boolean => {
      if (TOTALS.test(line)) {
        end();
        section = "none";

        const run = sink.run();
        const failed = countOf(line, "failed") + countOf(line, "error");
        if (line.includes("deselected") || failed + countOf(line, "passed") === 0) run.isPartial = true;
        finish(run, failed);
        return true;
      }

      const heading = SECTION.exec(line)?.[1];
      if (heading === "FAILURES" || heading === "ERRORS") section = "failures";
      else if (heading === "short test summary info") section = "summary";
      else if (heading === "test session starts" || (heading && section !== "none")) section = "progress";
      if (section === "none") return false;

      const run = sink.run();
      run.isOpen = true;
      if (/^!{3,} .+ !{3,}$/.test(line)) run.isPartial = true;

      if (section === "failures") takeFailures(line);
      if (section === "summary") takeSummary(line);
      if (section !== "progress") return true;

      const [, file, test, outcome] = PROGRESS.exec(line) ?? [];
      if (file) run.files.set(sink.path(file), test ? "some" : "all");
      if (test && outcome === "PASSED") run.passedTests.add(test);
      return file !== undefined;
    };

    return { take, end };
  },
};
