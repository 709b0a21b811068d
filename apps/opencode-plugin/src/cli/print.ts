/** Prints text that may come from files or models. Their control characters must not reach the terminal. */
export function print(stream: NodeJS.WriteStream, text: string): void {
  stream.write(`${text.replace(/(?![\n\t])\p{Cc}/gu, (control) => (control === "\r" ? "" : "\uFFFD"))}\n`);
}
