import { paint } from "./colour.js";

/** Text may come from files or models. Their control characters must not reach the terminal. */
export function neutralised(text: string): string {
  return text.replace(/(?![\n\t])\p{Cc}/gu, (control) => (control === "\r" ? "" : "\uFFFD"));
}

export function isTerminal(stream: NodeJS.WriteStream): boolean {
  return stream.isTTY === true && process.env.TERM !== "dumb";
}

/** `command` names the command whose output this is, for its colours. */
export function print(stream: NodeJS.WriteStream, text: string, command = ""): void {
  const plain = neutralised(text);
  stream.write(`${isTerminal(stream) && !process.env.NO_COLOR ? paint(command, plain) : plain}\n`);
}
