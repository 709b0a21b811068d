import { parse as parseDotenv } from "dotenv";
import { parse as parseJson } from "jsonc-parser";
import type { FileKind } from "./file-kinds.js";
import { findKeyLines } from "./tokens.js";
import { type Entry, looksRandom, namesSecret, type Secret, secretsOf } from "./values.js";

/** The secrets in a file's text. Each has a name of its own, so that a mask stands for one value in that file. */
export function readSecrets(kind: FileKind, fileName: string, content: string): Secret[] {
  // dotenv takes quadratic time over a run of empty lines.
  const text = content.replace(/[\r\n]+/g, "\n");
  const found = secretsIn(kind, fileName.toLowerCase(), text);
  const distinct = new Map(found.map((secret) => [`${secret.lead}\n${secret.value}`, secret]));
  const counts = new Map<string, number>();

  return [...distinct.values()].map((secret) => {
    const count = (counts.get(secret.name) ?? 0) + 1;
    counts.set(secret.name, count);
    return count === 1 ? secret : { ...secret, name: `${secret.name}.${count}` };
  });
}

function secretsIn(kind: FileKind, fileName: string, text: string): Secret[] {
  if (kind === "env") return envEntries(text).flatMap(secretsOf);
  if (kind === "key") return keySecrets(text);

  const entries = credentialEntries(fileName, text);
  if (kind === "listed") return [...entries.flatMap(secretsOf), ...bareLines(text), ...keySecrets(text)];

  // Most of a credential file is settings, and a translation file can have such a name too.
  const secret = entries.filter(({ name, value }) => {
    const isSentence = /^\p{L}+( \S+)+$/u.test(value);
    return (namesSecret(name) && !isSentence) || /:\/\/[^\s/]*@/.test(value);
  });
  return [...secret.flatMap(secretsOf), ...keySecrets(text)];
}

/** All that any program may take from the file, and also the values that were overridden or commented out. */
function envEntries(text: string): Entry[] {
  const entriesOf = (source: string): Entry[] =>
    Object.entries(parseDotenv(source)).map(([name, value]) => ({ name, value }));

  const whole = entriesOf(text);
  const multiline = whole.filter(({ value }) => value.includes("\n"));
  const innerLines = new Set(multiline.flatMap(({ value }) => value.split("\n")));

  const byLine = text.split("\n").flatMap((line) => {
    if (innerLines.has(line)) return [];

    const isComment = /^\s*#/.test(line);
    const assignment = isComment ? (/^[\s#]+((export )?\w+ ?=.*)/.exec(line)?.[1] ?? "") : line;

    // dotenv ends a bare value at any #, and a shell only at one that follows a space.
    const [, name, value] = /^\s*(?:export\s+)?([\w.-]+)\s*=\s*([^\s"'`#]+#\S*)/.exec(assignment) ?? [];
    const entries = [...(name && value ? [{ name, value }] : []), ...entriesOf(assignment)];

    const opensQuote = (entry: Entry): boolean => /^["'`]/.test(entry.value) && multiline.length > 0;
    return entries.filter((entry) => !opensQuote(entry));
  });

  // A quote that is never closed is part of the value for dotenv, and not for the reader.
  return [...whole, ...byLine].map(({ name, value }) => ({ name, value: value.replace(/^["'](?=[^"']*$)/, "") }));
}

/** A private key's lines, or the one line of a file that holds only a key. A certificate has none. */
function keySecrets(text: string): Secret[] {
  const lines = findKeyLines(text).map(({ start, end }) => text.slice(start, end));
  const whole = text.trim();
  if (/^[\w+/=.-]{16,}$/.test(whole) && looksRandom(whole)) lines.push(whole);

  return lines.filter((line) => line.length >= 8).map((value) => ({ name: "private_key", value }));
}

/** The lines of a file that gives its values no names. */
function bareLines(text: string): Secret[] {
  const lines = text.split("\n").map((line) => line.trim());
  const bare = lines.filter((line) => /^[^#[{<"-][^:=]*=*$/.test(line) && (lines.length <= 2 || !/\s/.test(line)));

  return bare.flatMap((value) => secretsOf({ name: "secret", value }));
}

function credentialEntries(fileName: string, text: string): Entry[] {
  if (/^\s*(\{|\[\s*[{"])/.test(text)) return jsonEntries(parseJson(text), "secret");
  if (fileName.endsWith("netrc")) return entriesMatching(text, /\b(password)\s+("[^"\n]*"|\S+)/g);

  return text.split("\n").flatMap((line): Entry[] => {
    if (fileName === ".pgpass") return [{ name: "password", value: line.split(":").slice(4).join(":") }];
    if (/^\w+:\/\//.test(line)) return [{ name: "url", value: line }];

    // INI, TOML and YAML all have a name and a value on one line. .npmrc puts a registry before the name.
    const assignment = line.replace(/^[\s#;-]*(\/\/\S*:(?=\w+\s*=))?/, "");
    return entriesMatching(assignment, /^["']?([\w.-]+)["']?\s*[=:]\s*("[^"]*"|'[^']*'|\S+(?: [^\s#]\S*)*)/g);
  });
}

function entriesMatching(text: string, pattern: RegExp): Entry[] {
  const matches = [...text.matchAll(pattern)];
  const entries = matches.map(([, name = "", value = ""]) => ({ name, value: value.replace(/^(["'])(.*)\1$/, "$2") }));

  // In YAML these only open a block.
  return entries.filter(({ value }) => !/^[|>{[][+-]?$/.test(value));
}

function jsonEntries(value: unknown, name: string): Entry[] {
  if (typeof value === "string") return [{ name, value }];
  if (Array.isArray(value)) return value.flatMap((item) => jsonEntries(item, name));
  if (typeof value !== "object" || value === null) return [];

  return Object.entries(value).flatMap(([key, field]) => jsonEntries(field, key));
}
