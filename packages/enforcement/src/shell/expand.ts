import { parse, type Word, type WordPart } from "unbash";
import { LIMITS, Unreadable } from "./limits.js";
import { rehearsedValue } from "./rehearsal/values.js";
import { type Scope, spend, type Trace } from "./scope.js";
import { GLOB, isUnseen, SPLIT, unseen } from "./text.js";

/** Its output is a new name in the temporary folder. */
const MKTEMP = /^(\$\(|`)mktemp( -d| -t [\w.-]+| --suffix[= ][\w.]+| \/tmp\/[\w.-]+){0,3}[)`]$/;

const markGlobs = (text: string): string => text.replace(/[*?]|\[(?=[^\]]{1,64}\])/g, `${GLOB}$&`);

function variable(part: WordPart, scope: Scope, trace: Trace): string | undefined {
  const { rehearsal } = trace;
  if (rehearsal) return rehearsedValue(part, scope, rehearsal, (word) => expandValue(word, scope, trace));

  const temporary = scope.variables.get("TMPDIR");
  if (part.type === "CommandExpansion" && MKTEMP.test(part.text)) return `${temporary ?? "/tmp"}/tmp.XXXXXXXXXX`;
  if (part.type === "ParameterExpansion" && /^\$\{TMPDIR:-\/tmp\/?\}$/.test(part.text)) return temporary ?? "/tmp";

  let name: string | undefined;
  if (part.type === "SimpleExpansion") name = part.text.slice(1);
  if (part.type === "ParameterExpansion" && !part.prefix && !part.index && !part.operation) name = part.parameter;
  if (part.type === "CommandExpansion" && /^(\$\(pwd\)|`pwd`)$/.test(part.text)) name = "PWD";
  return name === "PWD" ? scope.cwd : scope.variables.get(name ?? "");
}

/** The text of parts that are neither split nor globbed, as between double quotes. */
export function quoted(parts: readonly WordPart[], scope: Scope, trace: Trace): string {
  const texts = parts.map((part) => {
    if (part.type === "DoubleQuoted" || part.type === "LocaleString") return quoted(part.parts, scope, trace);
    const text = "value" in part ? part.value : (variable(part, scope, trace) ?? unseen(part.text));
    spend(trace, text.length + 1);
    return text;
  });
  return texts.join("");
}

function braces(text: string, trace: Trace): string[] {
  spend(trace, text.length + 100);
  const group = /\{([^{}]*,[^{},]*|(\d{1,9})\.\.(\d{1,9}))\}/.exec(text);
  if (!group) return [/\{.*\.\./.test(text) ? unseen(text) : markGlobs(text)];
  const [whole, body = "", from, to] = group;
  const length = Math.abs(Number(to) - Number(from)) + 1;
  if (length > LIMITS.fields || /^0\d/.test(from ?? "")) return [unseen(text)];
  const direction = Math.sign(Number(to) - Number(from));
  const items = from ? Array.from({ length }, (_, i) => String(Number(from) + i * direction)) : body.split(",");
  const [before, after] = [text.slice(0, group.index), text.slice(group.index + whole.length)];
  return [...new Set(items.flatMap((item) => braces(before + item + after, trace)))];
}

/** The items of a flat list in braces, which may have quotes and variables. */
function wordsInBraces(text: string): Word[] | undefined {
  const inner = text.slice(1, -1);
  if (inner.length > 1000 || /[{}()`\\]|^,|,,|,$/.test(inner)) return undefined;

  const items = inner.match(/(?:"[^"]*"|'[^']*'|[^,"'])+/g) ?? [];
  const command = parse(`: ${items.join(" ")}`).commands[0]?.command;
  return command?.type === "Command" ? command.args.filter((arg) => arg.type === "Word") : undefined;
}

function alternatives(part: WordPart, scope: Scope, trace: Trace): string[] {
  if (part.type === "Glob") return [/[$`]/.test(part.text) ? unseen(part.text) : GLOB + part.text];
  if (part.type === "BraceExpansion") {
    const items = trace.rehearsal && /[$'"~]/.test(part.text) ? wordsInBraces(part.text) : undefined;
    if (items) return items.map((item) => expandWord(item, scope, trace).join(SPLIT));

    return part.text.length > 1000 || /[$`'"\\~]/.test(part.text) ? [unseen(part.text)] : braces(part.text, trace);
  }
  if (part.type === "ExtendedGlob" && trace.rehearsal && !/[$`]/.test(part.text)) return [GLOB + part.text];

  // zsh neither splits nor globs the value of a variable.
  const value = variable(part, scope, trace);
  if (value === undefined || isUnseen(value) || (scope.isZsh && !(trace.rehearsal && part.type === "CommandExpansion")))
    return [quoted([part], scope, trace)];
  spend(trace, value.length);
  if (trace.rehearsal && scope.variables.get("IFS") === "\n") return [markGlobs(value).replaceAll("\n", SPLIT)];
  return [scope.variables.has("IFS") ? unseen(part.text) : markGlobs(value).replace(/[ \t\n]+/g, SPLIT)];
}

function withHome(field: string, word: Word, scope: Scope, trace: Trace): string {
  if (!word.text.startsWith("~")) return field;
  if (/^~\+(\/|$)/.test(field) && scope.cwd !== undefined && trace.rehearsal) return scope.cwd + field.slice(2);

  const home = scope.variables.get("HOME");
  return home !== undefined && /^~(\/|$)/.test(field) ? home + field.slice(1) : unseen(field);
}

/** The value of an assignment or a here-string. */
export function expandValue(word: Word, scope: Scope, trace: Trace): string {
  return withHome(word.parts ? quoted(word.parts, scope, trace) : word.value, word, scope, trace);
}

/** The arguments that one word becomes. */
export function expandWord(word: Word, scope: Scope, trace: Trace): string[] {
  spend(trace, word.text.length + 20);
  let fields = [word.parts ? "" : word.value];
  for (const part of word.parts ?? []) {
    const endings = alternatives(part, scope, trace);
    if (fields.length * endings.length > LIMITS.fields) throw new Unreadable("braces expand to too many words");
    fields = fields.flatMap((field) => endings.map((ending) => field + ending));
    spend(trace, fields.length * 10);
  }
  const keepsEmpty = /['"]/.test(word.text);
  for (const field of fields) spend(trace, field.length + 10);
  return fields
    .flatMap((field) => withHome(field, word, scope, trace).split(SPLIT))
    .filter((field) => keepsEmpty || field !== "");
}
