import type { Step } from "./types.js";

const ESCAPES: Record<string, string> = { n: "\n", t: "\t", "0": "\0", "\\": "\\" };
const MAX_LENGTH = 100_000;

const unescaped = (text: string): string => text.replace(/\\([nt0\\])/g, (_, letter: string) => ESCAPES[letter] ?? "");

function echoed(args: string[]): string {
  const start = args.findIndex((arg) => !/^-[neE]+$/.test(arg));
  if (start < 0) return "\n";

  const flags = args.slice(0, start).join("");
  const text = args.slice(start).join(" ");
  return (flags.includes("e") ? unescaped(text) : text) + (flags.includes("n") ? "" : "\n");
}

/** `printf` uses its format again until no value is left. */
function formatted(args: string[]): string | undefined {
  const [format = "", ...values] = args[0] === "--" ? args.slice(1) : args;
  if (format === "-v") return undefined;

  let text = "";
  let used = 0;
  do {
    text += unescaped(format).replace(/%[-\d.]*[a-z%]/g, (field) => (field === "%%" ? "%" : (values[used++] ?? "")));
    if (text.length > MAX_LENGTH) return undefined;
  } while (used > 0 && used < values.length);
  return text;
}

/** What a step prints, where the line spells that out. */
export function outputOf({ words: [name, ...args], input }: Pick<Step, "words" | "input">): string | undefined {
  if (name === "echo") return echoed(args);
  if (name === "printf") return formatted(args);
  if (name === "yes") return `${args.join(" ") || "y"}\n`;

  const passesOn = name === "tee" || (name === "cat" && args.every((arg) => arg === "-"));
  return passesOn ? input : undefined;
}
