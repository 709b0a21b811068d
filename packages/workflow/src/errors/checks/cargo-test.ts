import { addFrame, addMessage, type Failure, placeOf, reportFailure } from "./failure.js";
import { countOf, finish, type ReaderKind } from "./reader.js";

/** Before Rust 1.73, the message came in quotes before the place. */
const PANIC = /^thread '(.+?)'(?: \(\d+\))? panicked at (?:'(.*)', )?(.+:\d+:\d+):?$/;
const NO_PANIC = /^note: (test did not panic as expected)(?: at (.+))?/;
const DOCTEST = /^(.+\.rs) - .*\(line (\d+)\)/;

/** A doctest's name has its line, which must not change what test it is. */
function nameOf(printed: string): string {
  return printed.replace(/ ?\(line \d+\)| - (?:should panic|compile fail|compile)$/g, "");
}

function failureOf(printed: string): Failure {
  const [, file, line] = DOCTEST.exec(printed) ?? [];

  return { test: nameOf(printed), file, line: Number(line ?? 0), message: [], frames: [] };
}

export const cargoTest: ReaderKind = {
  checker: "cargo test",
  open(sink) {
    let failure: Failure | undefined;
    let isInMessage = false;
    let isInList = false;
    const reported = new Set<string | undefined>();
    /** With `--nocapture`, panics come as they happen, and only the closing list says which of them are failures. */
    const panics = new Map<string, Failure>();
    let panic: Failure | undefined;

    const end = (): void => {
      reported.add(failure?.test);
      // A test that returns an error has no place.
      if (failure) reportFailure(sink, { ...failure, file: failure.file ?? failure.frames[0]?.file ?? "Cargo.toml" });
      failure = undefined;
    };

    const takeOutput = (output: Failure, line: string): void => {
      const [, thread, quoted, place] = PANIC.exec(line) ?? [];
      const [, note, notePlace] = NO_PANIC.exec(line) ?? [];

      if (thread || note) {
        output.message = [quoted ?? note ?? ""].filter(Boolean);
        output.frames = [];
        // A doctest's panic names a line of generated code.
        if (!output.file) addFrame(output, placeOf(place ?? notePlace ?? ""));
        isInMessage = true;
      } else if (/^(?:stack backtrace:|note: run with)/.test(line)) isInMessage = false;
      else if (isInMessage) addMessage(output, line);
    };

    const takeUncaptured = (line: string): void => {
      const thread = PANIC.exec(line)?.[1];
      if (thread) {
        panic = failureOf(thread);
        panics.set(thread, panic);
      }

      if (line === "" || line.startsWith("test ")) panic = undefined;
      if (panic) takeOutput(panic, line);

      const listed = isInList ? /^ {4}(\S.*)/.exec(line)?.[1] : undefined;
      isInList = listed !== undefined || line === "failures:";
      if (!listed || reported.has(nameOf(listed))) return;

      failure = panics.get(listed) ?? failureOf(listed);
      end();
    };

    const take = (line: string): boolean => {
      const title = /^---- (.+) stdout ----$/.exec(line)?.[1];
      const isTotals = /^test result: (?:ok|FAILED)\. /.test(line);
      if (title || isTotals || line === "failures:") end();

      if (title) {
        failure = failureOf(title);
        isInMessage = true;
      } else if (failure) takeOutput(failure, line);
      if (failure) return true;

      takeUncaptured(line);
      if (isTotals) {
        reported.clear();
        panics.clear();
        finish(sink.run(), countOf(line, "failed"));
        // Cargo runs no further test binary after one that fails.
        if (countOf(line, "filtered") + countOf(line, "failed") > 0) sink.run().isPartial = true;
      }
      if (/^running \d+ tests?$/.test(line)) sink.run().isOpen = true;

      const passed = /^test (.+) \.\.\. ok$/.exec(line)?.[1];
      if (passed) sink.run().passedTests.add(nameOf(passed));
      return isTotals;
    };

    return { take, end };
  },
};
