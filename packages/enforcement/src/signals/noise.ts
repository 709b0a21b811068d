// What differs between two tries that came to the same end. Counts, sizes and percentages are progress, and stay.

import { stripVTControlCharacters } from "node:util";

const TIMES = [
  /\b\d{4}-\d\d-\d\d[T _-]\d\d[:_-]\d\d[:_-]\d\d(?:[.,_-]\d{1,9})?Z?/,
  /(?<!\d)20\d{6}[T_-]?\d{6}(?!\d)/,
  /(?<=\/\d{4}):\d\d:\d\d:\d\d\b/,
  /(?<![\w:])\d\d?:\d\d(?::\d\d(?:[.,]\d{1,9})?|\.\d{1,9}| ?[ap]m)\b/,
  /(?<=\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec) {1,2}\d\d? |\d{4}-\d\d-\d\d )\d\d:\d\d\b/,
  /\b1[5-9]\d{8}(?:\d{3}){0,3}(?:\.\d{1,9})?\b(?! bytes)/,
];
const DURATIONS = [
  /\b(?:\d{1,4}[hm] ?){0,2}\d{1,9}(?:[.,]\d{1,9})? ?(?:[nµμum]?s|m?secs?|(?:milli)?seconds?|mins?|minutes?)\b/,
  /\b(?:about |less than )?(?:an?|\d{1,4}) ?(?:[mh]|seconds?|minutes?|hours?) ago\b/,
  /\b(?:duration|elapsed|took|latency|uptime|time(?:stamp)?)(?:_?(?:ms|s|seconds))?["':= ]{1,4}\d{1,20}(?:\.\d{1,20})?(?![\w:.-]| [a-z])/,
  /\b\d{1,9}(?:\.\d{1,9})? ?(?:[kmg]i?b|it|runs|assertions|tests)\/s\b/,
];
const PROCESSES = [
  /\b(?:p?pid|tid|process id|goroutine)["':=# ]{1,4}\d{1,9}/,
  /\b(?:process|thread)[ #-]{1,2}\d{3,20}\b(?! of|\/)/,
  /\(node:\d{1,9}\)|==\d{1,9}==|\[\d{3,9}\](?=:)|\(\d{1,9}\)(?= panicked)|^\[\d\d?\] \d{3,9}$/,
  /\b\d{2,9}(?= (?:Segmentation fault|Killed|Aborted|Terminated|Bus error))/,
  /\[gw\d{1,3}\](?: \[ {0,2}\d{1,3}%\])?/,
];
const TEMPORARY_NAMES = [
  /\b(?:tmp|temp|var\/folders\/[^\s/]{1,9}\/[^\s/]{1,64}\/T)[\\/]{1,2}[\w.-]{1,128}/,
  /\btmp[.-]\w{6,32}|\.tmp\w{6}\b|\bpytest-\d{1,9}(?=[\\/])|\bgo-build\d{1,12}/,
];
const ADDRESSES = [
  /\b0x[\da-f]{9,16}\b/,
  /(?<=\w)@[\da-f]{6,8}\b/,
  // The system picks a port from this range when a program asks for any.
  /(?<=localhost|\d\.\d{1,3}|\[::1?\]):[3-6]\d{4}\b/,
];
const LABELLED_IDS = [
  /\b(?:sess?_\w{1,64}|tool_\w{20,64})/,
  /\b(?:request|req|trace|span|correlation)[ _-]?id["':= ]{1,4}[\w:-]{1,80}/,
  /(?:seed|shuffle)["':= ]{1,4}-?\d\w{0,40}/,
];
const SPINNER = /[⠀-⣿]/;

const NOISE = anyOf([...TIMES, ...DURATIONS, ...PROCESSES, ...TEMPORARY_NAMES, ...ADDRESSES, ...LABELLED_IDS, SPINNER]);

/** A call that works and prints a new id has probably made something. In an error, a new id means nothing. */
const NOISE_IN_ERRORS = anyOf([
  /\b[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\b/,
  /\b0x[\da-f]{6,16}\b/,
  /\b\d{1,3}(?:\.\d{1,3}){3}\b/,
]);
const TOKEN = /(?<![a-z\d])[a-z\d]{6,128}(?![a-z\d])/gi;

/** A pipe hides the exit code, so the words count too. "0 failed" and `"error": null` report no error. */
const ERROR =
  /(?<!\b(?:0|no) )(?:error|exception|\bfail(?:ed|ure)?|\bpanic(?:ked)?|\bfatal)\b(?!"?[:=] ?(?:null|false|0|""))/i;

/** The columns of curl's meter that follow the bytes received hold speeds and times. */
const CURL_METER = /^((?:[\d.]{1,9}[kMG]? ){4})(?:[\d.]{1,9}[kMG]? ){4}(?:[\d:-]{7,8} ){3}[\d.]{1,9}[kMG]?/;
const TEST_MARKS = /^[.FEsx]{2,200}(?= \[|$)/;

/** The lines of an output without their noise, sorted, since parallel jobs finish in any order. */
export function withoutNoise(output: string, isFailure: boolean): string {
  const plain = stripVTControlCharacters(output).split("\n").map(tidyLine).join("\n");

  let quiet = plain.replace(NOISE, "#");
  if (isFailure || ERROR.test(plain)) {
    quiet = quiet.replace(NOISE_IN_ERRORS, "#").replace(TOKEN, (token) => (looksRandom(token) ? "#" : token));
  }

  return quiet.split("\n").filter(Boolean).sort().join("\n");
}

/** What a terminal would show of a line, without the padding that follows from the width of a number. */
function tidyLine(line: string): string {
  const drawn = line.trimEnd();

  return drawn
    .slice(drawn.lastIndexOf("\r") + 1)
    .replace(/\s+/g, " ")
    .trim()
    .replace(/^={3,200} (.{1,200}) ={3,200}$/, "$1")
    .replace(CURL_METER, "$1")
    .replace(TEST_MARKS, (marks) => [...marks].sort().join(""));
}

/** A name such as `batch12` or `e2eTest` changes between letters, digits and case less often than an id does. */
function looksRandom(token: string): boolean {
  if (/^\d+$/.test(token)) return false;
  if (/^[\da-f]{7,}$/i.test(token)) return true;

  const numbers = token.match(/\d+(?=\D)/g)?.length ?? 0;
  const capitals = token.match(/[a-z][A-Z]/g)?.length ?? 0;
  return numbers >= 2 || (numbers + capitals >= 2 && (numbers + capitals) * 4 >= token.length);
}

function anyOf(patterns: readonly RegExp[]): RegExp {
  return new RegExp(patterns.map(({ source }) => source).join("|"), "gim");
}
