// Secrets that their form gives away. Unlike the journal's forms, none of these may match ordinary source code.

import type { SecretSpan } from "./masks.js";
import { isPlaceholder, looksRandom } from "./values.js";

export interface TokenSpan extends SecretSpan {
  /** The text to look for in tests and docs. All lines of one key share it. */
  sample: string;
}

/** By name, the patterns of tokens that start with their issuer's prefix. */
const ISSUED: Record<string, RegExp> = {
  github_token: /gh[pousr]_[A-Za-z\d]{30,}|github_pat_\w{30,}/,
  gitlab_token: /gl(?:pat|rt|dt|ptt)-[\w-]{20,}/,
  package_token: /npm_[A-Za-z\d]{30,}|pypi-AgE[\w-]{30,}|rubygems_[\da-f]{40,}|dckr_pat_[\w-]{20,}/,
  slack_token: /(?:xox[abeprs]|xapp)-\d[A-Za-z\d-]{15,}/,
  stripe_key: /(?:[sr]k_(?:live|test)|whsec)_[A-Za-z\d]{16,}/,
  api_key: /sk-(?=[\w-]{0,60}[A-Za-z\d]{16})[\w-]{20,}|(?:hf_|gsk_|xai-|r8_|pplx-)[A-Za-z\d]{30,}/,
  aws_key: /(?:AKIA|ASIA)[A-Z\d]{16}\b/,
  google_key: /AIza[\w-]{35,}|GOCSPX-[\w-]{24,}|ya29\.[\w-]{30,}/,
  service_token:
    /SG\.[\w-]{20,30}\.[\w-]{40,}|(?:do[opr]_v1|shp(?:at|ss|ca)|sbp|lin_api)_[A-Za-z\d]{32,}|hvs\.[\w-]{40,}/,
  age_key: /AGE-SECRET-KEY-1[A-Z\d]{50,}/,
  web_token: /eyJ[\w-]{8,2000}\.eyJ[\w-]{8,8000}\.[\w-]{16,}/,
};

/** A token starts a word, or follows a line break that JSON has escaped, or a terminal's colour code. */
const START = String.raw`(?:\b|(?<=\\[nrt]|\[[\d;]{1,12}m))`;
const ANY_ISSUED = Object.entries(ISSUED).map(([name, { source }]) => `(?<${name}>${source})`);
const TOKEN = new RegExp(`(?=[gndprxswhASGyle])${START}(?:${ANY_ISSUED.join("|")})`, "g");

/** Places that hold a secret if what stands there looks random. The first group is what stands there. */
const PLACES: Record<string, RegExp> = {
  url_password: /:\/\/[^\s:/@]{0,100}:([^\s/@"'`${}<>]{8,200})(?=@)/g,
  bearer_token: /Bearer ([\w.~+/-]{20,}=*)/g,
  slack_webhook: /hooks\.slack\.com\/services\/\w+\/\w+\/(\w{20,})/g,
  aws_secret: /(?:secret_access_key|SECRET_ACCESS_KEY|SecretAccessKey)["' \t=:]{1,8}([A-Za-z\d/+]{40})/g,
};

const BLANKED = /x{8}|X{8}|0{12}|[-_](your|YOUR)[-_]/;
const KEY_START = /-----BEGIN [A-Z\d ]{0,30}PRIVATE KEY(?: BLOCK)?-----/g;
const MAX_KEY_CHARS = 20_000;
/** The most that may lie between two lines of a key: a header, or a file's name and a line's number. */
const MAX_GAP = 200;

export function findTokens(text: string): TokenSpan[] {
  const spans: TokenSpan[] = [];

  for (const { 0: sample, index: start, groups = {} } of text.matchAll(TOKEN)) {
    const name = Object.keys(groups).find((key) => groups[key] !== undefined) ?? "token";
    if (!BLANKED.test(sample)) spans.push({ start, end: start + sample.length, name, sample });
  }

  for (const [name, pattern] of Object.entries(PLACES)) {
    for (const { 0: whole, 1: sample = "", index } of text.matchAll(pattern)) {
      const end = index + whole.length;
      if (looksRandom(sample) && !isPlaceholder(sample)) spans.push({ start: end - sample.length, end, name, sample });
    }
  }

  return [...spans, ...findKeyLines(text)];
}

/** The lines of each private key's body. Code that only names a key's first line has none. */
export function findKeyLines(text: string): TokenSpan[] {
  const starts = [...text.matchAll(KEY_START)];

  return starts.flatMap(({ 0: header, index }, position) => {
    const offset = index + header.length;
    const limit = Math.min(offset + MAX_KEY_CHARS, starts[position + 1]?.index ?? Infinity);
    const lines = bodyLines(text.slice(offset, limit));

    return lines.map(({ 0: line, index: at }) => {
      return { start: offset + at, end: offset + at + line.length, name: "private_key", sample: lines[0]?.[0] ?? "" };
    });
  });
}

function bodyLines(afterHeader: string): RegExpExecArray[] {
  const [body = "", footer] = afterHeader.replace(/\\[rn]/g, "  ").split("-----END ", 2);
  const lines: RegExpExecArray[] = [];
  let shortLine: RegExpExecArray | undefined;
  let end = 0;

  for (const run of body.matchAll(/[A-Za-z\d+/]{2,}={0,2}/g)) {
    if (run.index - end > MAX_GAP) return lines;

    const isFull = run[0].length >= 24 && /[A-Z]/.test(run[0]) && (looksRandom(run[0]) || run[0].length >= 60);
    if (isFull) {
      lines.push(run);
      end = run.index + run[0].length;
      shortLine = undefined;
    } else if (/[A-Za-z]/.test(run[0])) shortLine = run;
  }

  // A key's last line can have any length.
  return shortLine && footer !== undefined && lines.length > 0 ? [...lines, shortLine] : lines;
}
