const MASK = "[masked]";

/** One form that secrets take. Its examples are run as tests. */
export interface SecretForm {
  name: string;
  /** Its group `lead`, if it has one, stays. The rest of a match is the secret. */
  pattern: RegExp;
  /** Texts, each with its secret between « and ». */
  masks: readonly string[];
  /** Look-alikes that no form may change. */
  leaves: readonly string[];
}

/** A shell word. Its closing quote may be missing, since text can be cut short. */
const WORD = String.raw`(?:"[^"\n]*"?|'[^'\n]*'?|[^\s"';&|]+)`;
/** What follows a name in a shell line, JSON, YAML or a URL's query. */
const VALUE = String.raw`(?:"[^"\n]*"?|'[^'\n]*'?|[^\s"',;&]+)`;

/** A secret that follows `lead`. */
function after(lead: string, secret: string, flags = ""): RegExp {
  return new RegExp(String.raw`(?<lead>${lead})(?!\[masked\])${secret}`, `g${flags}`);
}

/** One of these programs and its arguments so far, up to the space before an option. It stays within one command. */
function argumentsOf(programs: string): string {
  const argument = String.raw`(?:"[^"\n]{0,300}"|'[^'\n]{0,300}'|\\\r?\n|[^\n;|&"'])`;

  return String.raw`\b(?:${programs})(?:\.exe)?(?=\s)${argument}{0,400}?[ \t]`;
}

export const SECRET_FORMS: readonly SecretForm[] = [
  {
    name: "a private key",
    pattern:
      /-----BEGIN [A-Z ]{0,30}PRIVATE KEY-----(?:[^-]|-(?!----)){0,20000}(?:-----END [A-Z ]{0,30}PRIVATE KEY-----)?/g,
    masks: ["«-----BEGIN RSA PRIVATE KEY-----\nabc\n-----END RSA PRIVATE KEY-----» ok"],
    leaves: ["-----BEGIN PUBLIC KEY-----\nabc"],
  },
  {
    name: "a token with its issuer's prefix",
    pattern:
      /\b(?:sk|pk|rk)[-_][\w-]{16,}|\b(?:gh[pousr]|github_pat|npm|hf|whsec)_\w{16,}|\b(?:glpat|xox[abprs])-[\w-]{10,}/g,
    masks: ["use «sk-exampleexampleexample»", "«ghp_exampleexampleexample»", "«glpat-exampleexample»"],
    leaves: ["task-management-for-everyone", "sk-learn"],
  },
  {
    name: "a cloud key or a JSON web token",
    pattern: /\b(?:AKIA|ASIA)[A-Z0-9]{16}\b|\bAIza[\w-]{30,}|\beyJ[\w-]{8,2000}\.[\w-]{8,}\.[\w-]*/g,
    masks: ["id «AKIAIOSFODNN7EXAMPLE»", "«eyJexampleexample.exampleexample.example»"],
    leaves: ["ASIA and EUROPE"],
  },
  {
    name: "an HTTP credential",
    pattern: after(String.raw`\b(?:Bearer|Basic) `, String.raw`(?=[\w.~+/=-]{0,200}[\d=])[\w.~+/=-]{8,}`),
    masks: ["Bearer «abc123def456»"],
    leaves: ["Basic understanding of git"],
  },
  {
    name: "a header that signs in",
    pattern: after(
      String.raw`\b(?:authorization: ?(?:bearer|basic|token|apikey|bot) |cookie: ?(?=[\w.-]{1,60}=))`,
      String.raw`[^"'\n]+`,
      "i",
    ),
    masks: ["curl -H 'authorization: token «abcdef»' x", 'curl -H "Cookie: «sid=abc; b=c»" x'],
    leaves: ["authorization: required", "cookie: a small file"],
  },
  {
    name: "a password in a URL",
    pattern: after(String.raw`://[^\s:/@]{0,100}:`, String.raw`[^\s/]{1,200}(?=@)`),
    masks: ["postgres://app:«hunter2»@db/app", "redis://:«hun@ter2»@cache"],
    leaves: ["http://localhost:3000/@me", "ssh://git@example.com:22/a"],
  },
  {
    name: "an option that names a secret",
    pattern: after(
      String.raw`--(?:[a-z]{1,20}-){0,3}(?<!-no-|-ask-)(?:password|passwd|passphrase|pass|token|secret|(?:api|access|secret)-?key)[ \t]+`,
      `(?!-)${WORD}`,
      "i",
    ),
    masks: ["login --password «'two words'» -v", "az login --client-secret «hunter2»"],
    leaves: ["docker login --password-stdin host", "psql --no-password app", "gh auth login --with-token --web"],
  },
  {
    name: "a value whose name says that it is secret",
    pattern: after(
      String.raw`(?:password|passwd|passphrase|secret|token|(?:api|access|private|secret)[_-]?key|credentials?)["']?[ \t]{0,3}[=:][ \t]{0,3}`,
      VALUE,
      "i",
    ),
    masks: ["PGPASSWORD=«hunter2» psql", '{"apiKey": «"hunter2"», "a": 1}', "/a?token=«hunter2»&b=1"],
    leaves: ["max_tokens: 100", "the password is wrong"],
  },
  {
    name: "an environment variable for a key or a password",
    pattern: after(
      String.raw`_(?<!(?:PRIMARY|FOREIGN|SORT|PARTITION|CACHE|PUBLIC)_)(?:KEY|KEY_BASE|PASS|PWD|PW|PAT|AUTH|DSN|SALT)["']?(?:=|[ \t]?[=:][ \t])`,
      VALUE,
    ),
    masks: ["STRIPE_KEY=«hunter2» npm test", "export DB_PASS=«'two words'»", "MYSQL_PWD=«x» mysql", "APP_KEY: «abc»"],
    leaves: ["CACHE_KEY=v2", "MONKEY=1", "PWD=/home/me", "SSH_KEY_PATH=id", "sort_key=name", "echo $STRIPE_KEY"],
  },
  {
    name: "the password of a MySQL client or an archive, which is joined to -p",
    pattern: after(`${argumentsOf("mysql[a-z]{0,10}|mariadb(?:-[a-z]{1,10})?|7z[az]?|rar|unrar")}-p`, WORD),
    masks: ["mysql -u root -p«hunter2» app", "mysqldump -p«'a b'» app", `mysql -e "use a; select 1" -p«hunter2»`],
    leaves: ["mysql -u root -p app", "mysql -P3306 --port=1", "mysql app && mkdir -pv out"],
  },
  {
    name: "a password after -p",
    pattern: after(
      String.raw`(?:\bsshpass |${argumentsOf("(?:docker|podman|helm registry|az|oc|cf) login|mongo(?:sh|dump|restore|export|import)?")})-p[ \t=]?`,
      `(?!-)${WORD}`,
    ),
    masks: ["sshpass -p «hunter2» ssh -p 22 host", "docker login -u me -p «hunter2»", "mongosh -u me -p «hunter2»"],
    leaves: ["docker run -p 80:80 nginx", "ssh -p 22 host", "psql -p 5432"],
  },
  {
    name: "a password after another short option",
    pattern: after(
      String.raw`(?:${argumentsOf("redis-cli|valkey-cli")}-a|${argumentsOf("sqlcmd|bcp|zip|unzip")}-P|${argumentsOf("ldap[a-z]{3,6}")}-w|${argumentsOf("openssl")}-pass(?:in|out)?)[ \t]+`,
      WORD,
    ),
    masks: ["redis-cli -a «hunter2» ping", "sqlcmd -U sa -P «hunter2»", "openssl rsa -passin «pass:hunter2»"],
    leaves: ["redis-cli -p 6379 ping", "ls -a src", "grep -P x"],
  },
  {
    name: "the password of user:password",
    pattern: after(
      String.raw`(?:${argumentsOf("curl")}(?:-[a-zA-Z]{0,6}[uU]|--(?:proxy-)?user)|${argumentsOf("https?|xh")}(?:-a|--auth))[ \t=]{0,3}["']?[^\s:"']{0,100}:`,
      String.raw`(?:(?<='[^\s']{0,101})[^'\n]+|(?<="[^\s"]{0,101})[^"\n]+|${WORD})`,
    ),
    masks: ["curl -u me:«hunter2» x", "curl -su 'me:«a b»' x", "curl x --user=me:«hunter2»", "http -a me:«hunter2» x"],
    leaves: ["curl -u me https://example.com", "docker run -u 1000:1000 app", "curl x | sort -u a:b"],
  },
];

/** Hides what looks like a key, token or password. A heuristic: it cannot know every secret. */
export function maskSecrets(text: string): string {
  return SECRET_FORMS.reduce((masked, { pattern }) => {
    const hasLead = pattern.source.startsWith("(?<lead>");
    return masked.replace(pattern, hasLead ? `$<lead>${MASK}` : MASK);
  }, text);
}
