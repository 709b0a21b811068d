import { addFrame, addMessage, type Failure, placeOf, reportFailure } from "./failure.js";
import { countOf, finish, type ReaderKind } from "./reader.js";

/** A project's name comes first as `|name|`, or in colour as a padded word. */
const PROJECT = String.raw`(?:\|[^|]+\| | \S+(?: \(\w+\))?  )?`;
const FILE = String.raw`(\S.{0,300}?\.[cm]?[jt]sx?)`;
const FAILED = new RegExp(String.raw`^ FAIL  ${PROJECT}${FILE}(?: > (.+)| \[ .+ \])?$`);
const LISTED = new RegExp(String.raw`^ [✓❯×] ${PROJECT}${FILE}(?: +\((\d+ tests?[^)]*)\)| > (.+))`);
const TOTALS = /^ +(Test Files|Tests) {2}(.+)/;

export const vitest: ReaderKind = {
  checker: "vitest",
  open(sink) {
    /** Tests that fail alike are listed together, above one error. */
    let tests: Pick<Failure, "file" | "test">[] = [];
    let error: Failure = { message: [], frames: [] };
    let hasSeenStack = false;
    let lastNumber = 0;

    const end = (): void => {
      for (const test of tests) reportFailure(sink, { ...error, ...test });
      tests = [];
      error = { message: [], frames: [] };
      hasSeenStack = false;
    };

    const takeDetail = (line: string): void => {
      const frame = /^ ❯ (.+:\d+:\d+)$/.exec(line)?.[1];
      const origin = /^This error originated in "(.+?)" test file/.exec(line)?.[1];

      if (frame) {
        hasSeenStack = true;
        // A function's name may come first, and a path may have spaces too.
        const own = tests.find(({ file }) => file && frame.includes(`${file}:`))?.file;
        addFrame(error, placeOf(frame.slice(own ? frame.indexOf(`${own}:`) : frame.lastIndexOf(" ") + 1)));
      } else if (origin) tests = tests.map((test) => ({ ...test, file: origin }));
      else if (!hasSeenStack) addMessage(error, line);
    };

    const takeTotals = (label: string, counts: string): void => {
      const run = sink.run();
      const ran = ["failed", "passed", "skipped", "todo", "expected fail"].map((word) => countOf(counts, word));
      const total = Number(/\((\d+)\)$/.exec(counts)?.[1] ?? 0);

      // `--bail` leaves tests that are in the total and have no outcome.
      if (ran.reduce((sum, count) => sum + count) < total || total === 0) run.isPartial = true;
      if (label === "Tests") finish(run, countOf(counts, "failed"));
      else run.countedFiles = countOf(counts, "failed");
    };

    const take = (line: string): boolean => {
      const [, file, test] = FAILED.exec(line) ?? [];
      if (file && (test || line.endsWith("]"))) {
        if (error.message.length > 0) end();
        tests.push({ file, test });
        return true;
      }

      if (line.startsWith("⎯")) {
        // The rule under each error has its number, which shows when earlier ones were cut off.
        const number = Number(/\[(\d+)\/\d+\]/.exec(line)?.[1] ?? 0);
        if (number > 0 && (tests.length === 0 || number > lastNumber + 1)) sink.run().isPartial = true;
        lastNumber = number || lastNumber;

        end();
        if (/ (?:Unhandled (?:Rejection|Error)|Uncaught Exception) ⎯/.test(line)) tests = [{ test: "Unhandled error" }];
        return true;
      }

      const [, label, counts] = TOTALS.exec(line) ?? [];
      if (label && counts) {
        end();
        takeTotals(label, counts);
        return true;
      }

      if (tests.length > 0) {
        takeDetail(line);
        return true;
      }

      if (/^ RUN {2}v\d/.test(line)) sink.run().isOpen = true;

      const [, listed, sizes] = LISTED.exec(line) ?? [];
      if (listed) sink.run().files.set(sink.path(listed), sizes?.includes("skipped") ? "some" : "all");
      return listed !== undefined;
    };

    return { take, end };
  },
};
