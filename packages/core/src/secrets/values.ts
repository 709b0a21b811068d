// Which values of a secret file are secret, and how surely each can be told from ordinary text.

/** A name and its value, as a secret file has them. */
export interface Entry {
  name: string;
  value: string;
}

export interface Secret extends Entry {
  /** For a short or dictionary value: a pattern for what must come just before it. Any other is masked everywhere. */
  lead?: string | undefined;
  /** It is no secret if the committed tests or docs have it. */
  mayBePlaceholder?: boolean | undefined;
}

const SECRET_WORD =
  /_(\w*(secret|token|password|passwd|passphrase|credential|apikey)s?|keys?|pass|pwd|pw|pat|pin|auth|salt|pepper|seed|mnemonic|cookie|signature|private)\d*_/;
/** A last word which says that the value is only about a secret, as in `TOKEN_URL`. */
const ABOUT_SECRET =
  /_(enabled|mode|url|uri|endpoint|host|port|domain|name|dir|path|file|prefix|version|driver|provider|model|type|format|algorithm|scopes?|header|timeout|ttl|expiry|in|length|size|limit|rounds)_$/;
/** A key that finds data, and unlocks nothing. */
const LOOKUP_KEY = /_(partition|sort|range|foreign|row|cache|routing|object|group|queue)_keys?_$/;
/** A last word which says that the value is a setting, unless another says that it is secret, as in `PASSWORD_DB`. */
const SETTING_WORD =
  /_(env|environment|stage|mode|level|debug|enabled|host|hostname|hosts|port|domain|origins?|url|uri|endpoint|server|region|zone|tz|timezone|lang|language|locale|name|title|user|username|login|email|from|db|database|schema|bucket|dir|path|file|root|prefix|version|model|driver|connection|provider|channel|type|format|algorithm|scopes?|header|timeout|ttl|expiry|in|length|size|limit|rounds|tag|branch|options)_$/;

const NO_VALUE = /^(true|false|yes|no|on|off|null|none|nil|undefined|0|1)$/i;
const PLACEHOLDER =
  /^(\$\{[^}]*\}|\$\(.*\)|\{\{.*\}\}|<.*>|\[SECRET_HIDDEN:.*\]|([a-z]+[-_])*(x{3,}|\*{3,}|\.{3})|(your|insert|replace)[-_ ][a-z_ -]+|[a-z_ -]+[-_ ]here|todo|tbd)$/i;
const PLAIN =
  /^([\d.,:_-]{1,15}[a-z]{0,3}|localhost(:\d+)?|development|production|staging|local|test|dev|prod|debug|info|warn|error|utf-?8|[.~]{0,2}\/[\w./@-]*|([a-z\d-]+\.)+[a-z]{2,}(:\d+)?|[\w.+-]+@[a-z\d.-]+\.[a-z]{2,})$/;
const WORDS = /^(?:[A-Z]?[a-z]+|[A-Z]+)(?:[-_. ](?:[A-Z]?[a-z]+|[A-Z]+))*$/;
const WORD_AND_DIGITS = /^[A-Z]?[a-z]*\d*!?$/;
const UUID = /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/i;

const URL_START = /^[a-z][\w+.:-]{0,30}:\/\//i;
const URL_PASSWORD = /:\/\/([^\s:/@]*):(\S+)@/;
/** A parameter of a URL's query, or of a connection string. */
const PARAMETER = /(?:^|[?&; ])([\w-]{1,40})=([^&;\s]+)/g;

export function namesSecret(name: string): boolean {
  const words = wordsOf(name);
  return SECRET_WORD.test(words) && !ABOUT_SECRET.test(words) && !LOOKUP_KEY.test(words);
}

/** `apiKey` and `API-KEY` both give `_api_key_`. */
function wordsOf(name: string): string {
  const parted = name.replace(/([a-z])([A-Z])/g, "$1_$2").replace(/[^A-Za-z\d]+/g, "_");
  return `_${parted.toLowerCase()}_`;
}

/** Whether some of it was made by a random generator rather than typed as words and numbers. */
export function looksRandom(text: string): boolean {
  const runs = text.match(/[A-Za-z\d]{12,}/g) ?? [];
  const piecesIn = (run: string): number => run.match(/[A-Z]?[a-z]+|[A-Z]+|\d+/g)?.length ?? 0;

  return UUID.test(text) || runs.some((run) => piecesIn(run) >= (/\d/.test(run) ? 4 : run.length / 3));
}

export function isPlaceholder(value: string): boolean {
  return value.length < 200 && (PLACEHOLDER.test(value) || /^\$[A-Z_]+$/.test(value));
}

/** The secrets in one entry: none, its value, each line of its value, or the secret parts of a URL. */
export function secretsOf({ name, value: padded }: Entry): Secret[] {
  const value = padded.trim();
  if (value === "" || NO_VALUE.test(value) || isPlaceholder(value)) return [];

  if (/[\r\n]|-----BEGIN /.test(value)) return secretLines(name, value);
  if (URL_START.test(value)) return secretsInUrl(name, value);
  if (namesSecret(name)) return /^[.~]{0,2}\/[\w./-]+$/.test(value) && !looksRandom(value) ? [] : [graded(name, value)];

  const parameters = secretParameters(name, value);
  if (parameters.length > 0) return parameters;

  const isSetting = SETTING_WORD.test(wordsOf(name));
  if (PLAIN.test(value) && (isSetting || !looksRandom(value))) return [];
  if (looksRandom(value)) return [{ name, value }];
  if (isSetting) return [];

  // Nothing says that this is a secret, so words are not hunted through the project's source.
  return [WORDS.test(value) || value.length < 12 ? { name, value, lead: leadOf(name) } : graded(name, value)];
}

/** A value that is known to be secret. */
function graded(name: string, value: string, lead = leadOf(name)): Secret {
  const isWords = WORDS.test(value);
  const isCommon = (isWords && value.length < 16) || (WORD_AND_DIGITS.test(value) && value.length < 12);

  if (value.length < 8 || isCommon) return { name, value, lead };
  return { name, value, mayBePlaceholder: isWords };
}

/** The name as a shell, JSON, YAML, source code or .netrc puts it before a value. */
function leadOf(name: string): string {
  return String.raw`${escapeRegExp(name)}\\?["']?\]?(?:[ \t]{0,40}(?:=>|[=:])[ \t]{0,40}|[ \t]{1,40})\\?["'\x60]?`;
}

export function escapeRegExp(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}

/** A tool may show only some lines of a value, or put a number before each. */
function secretLines(name: string, value: string): Secret[] {
  const body = value.replace(/-----(BEGIN|END) [A-Z\d ]+-----/g, "\n");
  const lines = body.split(/[\r\n]+|\\[rn]/).map((line) => line.trim());

  return lines.flatMap((line) => {
    const [, key, field] = /^"([^"]+)"\s*:\s*"(.*?)"?,?$/.exec(line) ?? [];
    if (key !== undefined) return namesSecret(key) ? secretsOf({ name: key, value: field ?? "" }) : [];

    const isHeader = /^(Proc-Type|Comment|Version):/.test(line);
    return line.length >= 12 && !isHeader ? [{ name, value: line, mayBePlaceholder: WORDS.test(line) }] : [];
  });
}

/** The scheme, the user and the host stay, since an agent needs them to find a fault. */
function secretsInUrl(name: string, url: string): Secret[] {
  const [, user = "", password] = URL_PASSWORD.exec(url) ?? [];
  const passwords = password && !isPlaceholder(password) ? [graded(name, password, `//${escapeRegExp(user)}:`)] : [];

  // A webhook or a DSN has its key in the path, or in the user's place.
  const rest = url.replace(URL_PASSWORD, "://").replace(/(:\/\/(?:[^/@]*@)?)[^/?]*/, "$1");
  const keys = rest.split(/[/?&=@#;]/).filter(looksRandom);

  return [...passwords, ...secretParameters(name, url), ...keys.map((value) => ({ name, value }))];
}

function secretParameters(name: string, text: string): Secret[] {
  return [...text.matchAll(PARAMETER)].flatMap(([, key = "", value = ""]) => {
    return namesSecret(key) && !isPlaceholder(value) ? [graded(name, value, leadOf(key))] : [];
  });
}
