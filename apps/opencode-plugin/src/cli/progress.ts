import { isTerminal, neutralised, print } from "./print.js";

const ERASE_LINE = "\r\u001b[2K";
// A line that wrapped could not be erased, and counting characters does not give its width.
const [WRAP_OFF, WRAP_ON] = ["\u001b[?7l", "\u001b[?7h"];

type Progress = { show(line: string): void; clear(): void };

/** One rewritten line on a terminal. Elsewhere only the first line, so that logs stay short. */
export function progressOn(stream: NodeJS.WriteStream): Progress {
  let isShown = false;
  return {
    show(line) {
      const text = neutralised(line.slice(0, 500)).replace(/\s+/g, " ").trim();
      if (text === "") return;
      if (isTerminal(stream)) stream.write(ERASE_LINE + WRAP_OFF + text + WRAP_ON);
      else if (!isShown) print(stream, text);
      isShown = true;
    },
    clear() {
      if (isShown && isTerminal(stream)) stream.write(ERASE_LINE);
    },
  };
}
