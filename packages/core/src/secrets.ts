const MASK = "[masked]";

const SECRETS: readonly [pattern: RegExp, replacement: string][] = [
  [
    /-----BEGIN [A-Z ]{0,30}PRIVATE KEY-----(?:[^-]|-(?!----)){0,20000}(?:-----END [A-Z ]{0,30}PRIVATE KEY-----)?/g,
    MASK,
  ],
  [/\b(?:sk|pk|rk)[-_][\w-]{16,}|\b(?:gh[pousr]|github_pat|npm|hf)_\w{16,}|\b(?:glpat|xox[abprs])-[\w-]{10,}/g, MASK],
  [/\b(?:AKIA|ASIA)[A-Z0-9]{16}\b|\bAIza[\w-]{30,}|\beyJ[\w-]{8,2000}\.[\w-]{8,}\.[\w-]*/g, MASK],
  [/\b(Bearer|Basic) (?=[\w.~+/=-]{0,200}[\d=])[\w.~+/=-]{8,}/g, `$1 ${MASK}`],
  [/(:\/\/[^\s:/@]{0,100}:)[^\s@/]{1,200}@/g, `$1${MASK}@`],
  [/(--(?:password|passwd|token|secret|api-key)[ \t]+)(?![-\s])(?:"[^"\n]*"|'[^'\n]*'|\S+)/gi, `$1${MASK}`],
  [
    /((?:password|passwd|secret|token|(?:api|access|private|secret)[_-]?key|credentials?)["']?[ \t]{0,3}[=:][ \t]{0,3})(?!\[masked\])(?:"[^"\n]*"?|'[^'\n]*'?|[^\s"',;&]+)/gi,
    `$1${MASK}`,
  ],
];

/** Hides what looks like a key, token or password. A heuristic: it cannot know every secret. */
export function maskSecrets(text: string): string {
  return SECRETS.reduce((masked, [pattern, replacement]) => masked.replace(pattern, replacement), text);
}
