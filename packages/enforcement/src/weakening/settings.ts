// Lists the literal settings of a file without running it. A list gives one setting for each item.

import { after, type Token, textAt, tokenize } from "./tokens.js";

export interface Setting {
  /** From the outermost object or section inwards. */
  keys: string[];
  value: string;
}

/** For JSON, with or without comments, and for the object literals of a script. Undefined if it does not parse. */
export function settingsOfObjects(source: string): Setting[] | undefined {
  const tokens = tokenize(source, "javascript");

  return tokens && settingsIn(tokens, 0, tokens.length, []);
}

function settingsIn(tokens: readonly Token[], start: number, end: number, outer: string[]): Setting[] {
  const settings: Setting[][] = [];
  let keys = outer;

  for (let at = start; at < end; at = after(tokens, at)) {
    const { kind, text, value, close } = tokens[at] as Token;

    if (text === "," || text === ";") keys = outer;
    else if (close !== undefined) settings.push(settingsIn(tokens, at + 1, close, keys));
    else if (textAt(tokens, at + 1) === ":") keys = [...outer, value];
    else if (kind === "string") settings.push([{ keys, value: value.replace(/\\(["\\/])/g, "$1") }]);
    else if (kind === "number" || text === "true" || text === "false") settings.push([{ keys, value }]);
  }
  return settings.flat();
}

/** For INI and TOML, and for the assignments of a conftest.py. Comments must have been taken out. */
export function settingsOfIni(source: string): Setting[] {
  const entries: Setting[] = [];
  let section = "";

  for (const line of source.split("\n")) {
    const header = /^\[+([^\]]+)\]+ *$/.exec(line)?.[1];
    const [, key, value = ""] = /^([\w.-]+) *\+?=(.*)/.exec(line) ?? [];
    const last = entries.at(-1);

    if (header) section = header;
    else if (key) entries.push({ keys: [section, key], value });
    else if (last && /^[\s"']/.test(line)) last.value += ` ${line.trim()}`;
    else if (line !== "") entries.push({ keys: [section, ""], value: "" });
  }

  return entries.flatMap(({ keys, value }) => {
    const quoted = [...value.matchAll(/"((?:[^"\\]|\\.)*)"|'([^']*)'/g)].map(
      ([, double, single]) => double ?? single ?? "",
    );
    const isToml = /^\s*["'[]/.test(value);
    if (/^(addopts|commands)$/.test(keys[1] ?? "")) return { keys, value: isToml ? quoted.join(" ") : value };

    return (isToml ? quoted : value.split(/[\s,]+/)).filter(Boolean).map((item) => ({ keys, value: item }));
  });
}
