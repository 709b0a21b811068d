import { addFrame, addMessage, type Failure, reportFailure, scriptFrameOf } from "./failure.js";
import { countOf, finish, type ReaderKind } from "./reader.js";

/** A project's name may come before the file, and a duration after it. In colour, the first word is padded. */
const SUITE = /^ ?(?:PASS|FAIL) +(?:[\w@:/-]+ +(?=\S*\/))?(\S.{0,300}?\.[cm]?[jt]sx?)(?: \([^()]*\))?$/;
const CODE_FRAME = /^ +(?:> +)?\d* \|/;

export const jest: ReaderKind = {
  checker: "jest",
  open(sink) {
    let file: string | undefined;
    let failure: Failure | undefined;
    let hasSeenCode = false;

    const end = (): void => {
      if (failure) reportFailure(sink, failure);
      failure = undefined;
      hasSeenCode = false;
    };

    const take = (line: string): boolean => {
      if (failure && (line === "" || line.startsWith("    "))) {
        const frame = /^ +at (.+)/.exec(line)?.[1];
        hasSeenCode ||= frame !== undefined || CODE_FRAME.test(line);

        if (frame) addFrame(failure, scriptFrameOf(frame));
        else if (!hasSeenCode) addMessage(failure, line);
        return true;
      }
      end();

      const title = /^ {2}● (.+)/.exec(line)?.[1];
      if (file && title && title !== "Console") {
        const test = title === "Test suite failed to run" ? undefined : title.replaceAll(" › ", " > ");
        failure = { file, test, message: [], frames: [] };
        return true;
      }

      const suite = SUITE.exec(line)?.[1];
      if (suite) {
        file = suite;
        sink.run().isOpen = true;
        sink.run().files.set(sink.path(suite), "all");
        return true;
      }

      if (line.startsWith("Test Suites: ")) sink.run().countedFiles = countOf(line, "failed");
      if (/^Ran all test suites.* with tests matching /.test(line)) sink.run().isPartial = true;
      if (!/^Tests: +(?:\d+ [a-z]+, )*\d+ total$/.test(line)) return false;

      file = undefined;
      finish(sink.run(), countOf(line, "failed"));
      return true;
    };

    return { take, end };
  },
};
