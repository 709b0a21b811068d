// Tells whether code for Node plainly only reads and prints. It may call only the functions that are listed here or that
// it defines, and may use a module only by naming a listed member, so that no other function can be passed around.

import { list } from "../text.js";
import { argumentsAt, fieldsOf, literalOf, MAX_CODE_LENGTH, type Token, textOf } from "./tokens.js";

const MEMBERS: ReadonlyMap<string, string[]> = new Map([
  ["fs", list("readFileSync readdirSync existsSync statSync lstatSync realpathSync readlinkSync globSync")],
  ["path", list("join resolve basename dirname extname relative normalize isAbsolute parse sep")],
  ["os", list("homedir tmpdir platform arch release cpus totalmem freemem hostname EOL")],
  ["util", list("inspect format")],
  ["process", list("argv env version versions platform arch execPath cwd exit exitCode stdin stdout stderr")],
]);

const METHODS = new Set([
  ...[...MEMBERS.values()].flat(),
  ...list(`log error warn info table dir stringify keys values entries fromEntries hasOwn hasOwnProperty isArray from map
    flatMap flat filter forEach find findLast findIndex some every reduce sort toSorted reverse slice concat includes
    indexOf lastIndexOf at push pop shift unshift fill split trim trimStart trimEnd startsWith endsWith replace
    replaceAll match matchAll search test exec substring substr charAt charCodeAt codePointAt padStart padEnd repeat
    toLowerCase toUpperCase localeCompare toString toFixed toLocaleString toISOString getTime now get set has add min max
    round floor ceil abs pow sqrt isDirectory isFile isSymbolicLink byteLength on setEncoding write`),
]);

/** What a bracket may follow, besides the code's own functions. */
const CALLABLE = new Set(
  list(`if for while switch catch function return typeof of in else String Number Boolean Array Set Map Date RegExp URL
    Error BigInt parseInt parseFloat isNaN encodeURIComponent decodeURIComponent atob btoa`),
);

/** With `-e`, Node makes each of its modules a global. */
const REFUSED_NAMES = new Set(
  list(`eval Function Reflect Proxy WebAssembly globalThis global self this module import with class fetch WebSocket
    Worker Bun Deno localStorage child_process cluster worker_threads vm v8 inspector repl wasi trace_events http https
    http2 net tls dgram sys sqlite`),
);

const TOKEN =
  /\s+|\/\/.*|\/\*[\s\S]*?\*\/|(?<quote>['"`])(?<body>(?:\\[\s\S]|(?!\k<quote>)[^\\])*)\k<quote>|(?<name>[a-z_$][\w$]*)|(?<other>\d+(?:\.\d+)?|\.\.\.|\?\.|=>|\+\+|--|[-+*/%&|^~<>=!?.,:;()[\]{}])/iy;
const REGEX = /\/(?![/*])(?:\\.|\[(?:\\.|[^\]\\\n])*\]|[^/\\[\n])+\/[a-z]*/y;
const BEFORE_REGEX = /^([-+*%&|<>=!?,:;([{]|=>|return)$/;

/** The code in a template's fields comes after all the rest. Undefined for what is not understood. */
function tokenize(code: string): Token[] | undefined {
  const tokens: Token[] = [{ type: "other", text: ";" }];
  const pieces = [code];

  for (const piece of pieces) {
    for (let at = 0; at < piece.length; ) {
      const last = tokens.at(-1);
      const isRegex = BEFORE_REGEX.test(textOf(last)) && /^\/[^/*]/.test(piece.slice(at, at + 2));
      const pattern = isRegex ? REGEX : TOKEN;

      pattern.lastIndex = at;
      const match = pattern.exec(piece);
      if (!match) return undefined;
      at = pattern.lastIndex;

      const { quote, body, name, other } = match.groups ?? { other: "regex" };
      if (name) tokens.push({ type: "name", text: name });
      if (other) tokens.push({ type: "other", text: other === "?." ? "." : other });
      if (body === undefined) continue;

      // A template right after a value calls that value.
      const isTagged = quote === "`" && !BEFORE_REGEX.test(textOf(last));
      const fields = quote === "`" ? fieldsOf(body, "${") : [];
      if (isTagged || !fields || fields.some((field) => /\/[/*]/.test(field))) return undefined;

      tokens.push({ type: "string", text: body });
      pieces.push(...fields);
    }
    tokens.push({ type: "other", text: ";" });
  }
  return tokens;
}

/** Puts a module's name in place of each `require` of it, and drops the plain imports and `const fs = require("fs")`. */
function withoutImports(tokens: Token[], callable: Set<string>): Token[] | undefined {
  const rest: Token[] = [];

  for (let at = 0; at < tokens.length; at++) {
    const token = tokens[at] as Token;
    const isRequire = textOf(token) === "require" && textOf(tokens[at + 1]) === "(";
    const isFrom = textOf(token) === "from" && tokens[at + 1]?.type === "string";
    if (!isRequire && !isFrom) {
      rest.push(token);
      continue;
    }

    const source = isFrom ? tokens[at + 1]?.text : literalOf(argumentsAt(tokens, at + 1)?.[0]);
    const module = source?.replace(/^node:/, "") ?? "";
    at += isFrom ? 1 : 3;

    if (isRequire && module.endsWith(".json")) rest.push({ type: "other", text: "json" });
    else if (!MEMBERS.has(module)) return undefined;
    else if (isRequire && textOf(tokens[at + 1]) === ".") rest.push({ type: "name", text: module });
    else if (!dropBinding(rest, module, callable)) return undefined;
  }
  return rest;
}

/** Takes `fs =`, `import fs` or `{ readFileSync } =` off the end of `tokens`. False for any other binding. */
function dropBinding(tokens: Token[], module: string, callable: Set<string>): boolean {
  const tail = tokens.slice(-30).map(textOf).join(" ");
  const binding = /(?:(?<=const |let |var |, )(\w+|\{[\w ,]+\}) =|import (?:\* as )?(\w+|\{[\w ,]+\}))$/.exec(tail);
  if (!binding) return false;

  tokens.length -= list(binding[0]).length;

  const bound = binding[1] ?? binding[2] ?? "";
  if (!bound.startsWith("{")) return bound === module;

  const names = bound.match(/\w+/g) ?? [];
  for (const name of names) callable.add(name);
  return names.every((name) => MEMBERS.get(module)?.includes(name));
}

/** The names after `function`, and those that are given an arrow function. */
function ownFunctions(tokens: Token[]): string[] {
  const code = tokens.map(textOf).join(" ");
  const definitions = code.matchAll(/\bfunction (\w+)|\b(\w+) = (?:\w+|\([^()]{0,200}\)) =>/g);

  return [...definitions].map(([, declared, assigned]) => declared ?? assigned ?? "");
}

export function isReadOnlyJavaScript(code: string): boolean {
  if (code.length > MAX_CODE_LENGTH || /constructor|prototype|__proto__|__(define|lookup)|<!--/.test(code))
    return false;

  const callable = new Set(CALLABLE);
  const all = tokenize(code);
  const tokens = all && withoutImports(all, callable);
  if (!tokens) return false;

  for (const name of ownFunctions(tokens)) callable.add(name);

  return tokens.every(({ type, text }, at) => {
    const [before, after = "", member = ""] = [at - 1, at + 1, at + 2].map((place) => textOf(tokens[place]));
    const isCalled = after === "(";

    // With a `flag`, even `readFileSync` empties or creates its file.
    if (text === "flag") return false;

    // What a bracket or a `?.` gives has no name to judge it by.
    if (type !== "name") return !isCalled || !/^[)\].]$/.test(text);
    if (before === ".") return !isCalled || METHODS.has(text);

    const isKey = after === ":" && (before === "{" || before === ",");
    if (isKey) return true;
    if (text === "require") return after === "." && member === "resolve";

    // No member of `path` writes, and it is a common name for a variable.
    const members = text === "path" ? undefined : MEMBERS.get(text);
    if (members) return after === "." && members.includes(member);

    return !REFUSED_NAMES.has(text) && (!isCalled || callable.has(text));
  });
}
