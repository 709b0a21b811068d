import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import fc from "fast-check";
import { describe, expect, onTestFinished, test } from "vitest";
import { digest } from "../text.js";
import { applyMasks } from "./masks.js";
import { ProjectSecrets } from "./project-secrets.js";
import { readSecrets } from "./readers.js";

/** Made-up values, which are put together here so that no scanner finds them in the source. */
const random = (seed: string, length = 24): string =>
  Buffer.from(digest(seed, 64) + digest(`${seed}.`, 64), "hex")
    .toString("base64")
    .replace(/\W/g, "q")
    .slice(0, length);
const [A, B] = [random("a"), random("b")];
const TOKEN = ["ghp", random("token", 36)].join("_");
const KEY_LINES = [random("1", 64), random("2", 64), `${random("3", 10)}==`];
const armour = (edge: string): string => `-----${edge} ${["PRIVATE", "KEY"].join(" ")}-----`;
const PEM = [armour("BEGIN"), ...KEY_LINES, armour("END"), ""].join("\n");

function open(files: Record<string, string | Buffer>, settings = {}) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "idumb-secrets-")));
  onTestFinished(() => rmSync(root, { recursive: true }));

  const write = (name: string, content: string | Buffer): void => {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), content);
  };
  for (const [name, content] of Object.entries(files)) write(name, content);

  const problems: string[] = [];
  const all = { enabled: true, files: [], except: [], ...settings };
  const secrets = new ProjectSecrets(
    root,
    () => all,
    (problem) => problems.push(problem),
  );
  const mask = async (text: string): Promise<string> => applyMasks(text, await secrets.find(text), () => "#");
  return { root, write, secrets, mask, problems };
}

describe("a line of .env", () => {
  test.each([
    [`API_KEY=${A}`, "API_KEY=#", A],
    [`export WHATEVER="${A}" # why`, 'export WHATEVER="#" # why', A],
    [`# OLD_KEY=${A}`, "# OLD_KEY=#", A],
    [`KEY=${A}\nKEY=${B}`, "KEY=#\nKEY=#", A],
    [`CACHE_KEY=${A}`, "CACHE_KEY=#", A],
    ["DB_PASS=tr0ub4d#or&3x", "DB_PASS=#", "tr0ub4d#or&3x"],
    ["PASSWORD='$uperSecretWord'", "PASSWORD='#'", "$uperSecretWord"],
    [`KEY="${A}`, 'KEY="#', A],
    ["PASSPHRASE='correct horse battery staple'", "PASSPHRASE='#'", "correct horse battery staple"],
    [`DATABASE_URL=postgres://app:${A}@db:5432/app`, "DATABASE_URL=postgres://app:#@db:5432/app", A],
    [`HOOK_URL=https://example.com/hooks/${A}?x=1`, "HOOK_URL=https://example.com/hooks/#?x=1", A],
    [`SQL=Server=db;Password=${A};Pooling=true`, "SQL=Server=db;Password=#;Pooling=true", A],
    [`PEM="${PEM}"`, `PEM="${armour("BEGIN")}\n#\n#\n#\n${armour("END")}\n"`, KEY_LINES[1]],
  ])("%j is masked, and so is its value alone", async (line, masked, value) => {
    const { mask } = open({ ".env": line });

    expect([await mask(line), await mask(`got ${value}.`)]).toEqual([masked, "got #."]);
  });

  test.each([
    ["DB_PASSWORD=postgres", '{"DB_PASSWORD": "postgres"}', '{"DB_PASSWORD": "#"}', "image: postgres"],
    ["PASSWORD_DB=admin", "PASSWORD_DB: admin", "PASSWORD_DB: #", "the admin page"],
    ["SORT_KEY=customer_account_id", "SORT_KEY=customer_account_id", "SORT_KEY=#", "SELECT customer_account_id"],
    ["PIN=4821", "PIN = 4821", "PIN = #", "line 4821"],
    ["SECRET=password123", "SECRET=password123", "SECRET=#", "login('password123')"],
    ["URL=mysql://root:root@db/app", "mysql://root:root@db/app", "mysql://root:#@db/app", "root@db, the root"],
  ])("%j is masked only beside its name", async (line, beside, masked, elsewhere) => {
    const { mask } = open({ ".env": line });

    expect([await mask(beside), await mask(elsewhere)]).toEqual([masked, elsewhere]);
  });

  test("plain values and placeholders are left alone", async () => {
    const text = `PORT=3000 DEBUG=true NODE_ENV=development HOST=0.0.0.0 API_URL=https://api.example.com/v1/users
      AWS_REGION=eu-west-1 APP_NAME=Shop KEY_FILE=./certs/dev.pem TOKEN_TTL=15m MODEL=gpt-4o-mini-2024-07-18 EMPTY=
      API_KEY=your-api-key-here SECRET=<secret> TOKEN=\${OTHER} AUTH_ENABLED=false ADMIN=me@example.com RETRIES=5
      REDIS_URL=redis://localhost:6379/0 DB_USER=postgres DB_NAME=shop_development`.replace(/\s+/g, "\n");

    expect(await open({ ".env": text }).mask(text)).toBe(text);
  });

  test.each([
    ["CRLF", (text: string) => text.replaceAll("\n", "\r\n")],
    ["a byte-order mark", (text: string) => `\uFEFF${text}`],
    ["UTF-16", (text: string) => Buffer.from(`\uFEFF${text}`, "utf16le")],
    ["loose spacing", (text: string) => text.replace(/(.*)=(.*)/g, "\t$1 = $2  ")],
    ["lower case", (text: string) => text.replace(/.*=/g, (name) => name.toLowerCase())],
  ])("is read the same with %s", async (_, save) => {
    const { mask } = open({ ".env": save(`ONE_KEY=${A}\nPORT=3000\nTWO_KEY=${B}\n`) });

    expect(await mask(`${A} 3000 ${B}`)).toBe("# 3000 #");
  });
});

test.each([
  ["apps/web/.env.local", `KEY=${A}`],
  ["deploy/prod.env", `KEY=${A}`],
  [".npmrc", `save-exact=true\n//registry.example.com/:_authToken=${A}`],
  [".netrc", `machine example.com login me password ${A}`],
  [".pgpass", `db:5432:app:me:${A}`],
  [".git-credentials", `https://me:${A}@example.com`],
  [".aws/credentials", `[default]\naws_secret_access_key = ${A}`],
  ["config/secrets.yml", `production:\n  secret_key_base: "${A}"`],
  ["config/master.key", `${A}\n`],
  ["service-account.json", JSON.stringify({ type: "service_account", private_key_id: A })],
])("%s is a secret file", async (name, content) => {
  expect(await open({ [name]: content }).mask(`${A} true service_account`)).toBe("# true service_account");
});

test("examples, code and dependencies are no secret files, and the settings add and except files", async () => {
  const others = [".env.example", ".env.local.sample", "src/.env.ts", "node_modules/a/.env", "demo/.env"];
  const files = { ...Object.fromEntries(others.map((name) => [name, `KEY=${A}`])), "ops/vault.txt": B };

  expect(await open(files, { files: ["vault.*"], except: ["demo/"] }).mask(`${A} ${B}`)).toBe(`${A} #`);
});

test("a private key is masked line by line, with or without its file", async () => {
  const numbered = PEM.replace(/^(?=.)/gm, "12: ");
  const { mask } = open({});
  expect(await mask(numbered)).toBe(`12: ${armour("BEGIN")}\n12: #\n12: #\n12: #\n12: ${armour("END")}\n`);
  expect(await mask(JSON.stringify(PEM))).toBe(`"${armour("BEGIN")}\\n#\\n#\\n#\\n${armour("END")}\\n"`);

  for (const files of [{ id_rsa: PEM }, { "sa-key.json": JSON.stringify({ private_key: PEM }) }]) {
    expect(await open(files).mask(`2: ${KEY_LINES[1]}`)).toBe("2: #");
  }
});

test("tokens are masked by their form, and ordinary source is not", async () => {
  const { mask } = open({});
  const tokens = [
    TOKEN,
    `sk-${"proj"}-${random("k", 40)}`,
    `AKIA${random("c", 16).toUpperCase()}`,
    `sk_${"live"}_${A}`,
  ];
  const source = `const password = request.body.password; token: string; apiKey = process.env.API_KEY;
    headers.Authorization = \`Bearer \${token}\`; class="sk-fading-circle-with-delay" npm_config_update_notifier
    postgres://user:password@localhost/db ghp_${"x".repeat(36)} integrity: sha512-${random("i", 80)} ${digest("c", 40)}
    if (pem.startsWith("${armour("BEGIN")}")) return parsePrivateKeyFromPemEncodedText(pem, "${armour("END")}");`;

  expect(await mask(JSON.stringify(tokens.join("\n")))).toBe('"#\\n#\\n#\\n#"');
  expect(await mask(source)).toBe(source);
});

test("what committed tests and docs have is a placeholder, unless it is a random value from a secret file", async () => {
  const [inSource, untracked] = ["source", "new"].map((seed) => `ghp_${random(seed, 36)}`);
  const phrase = "change-me-in-production";
  const { root, write, mask } = open({ "a.test.ts": TOKEN, "docs/a.txt": `${phrase} ${A}`, "a.ts": inSource ?? "" });

  const identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"];
  for (const args of ["init -q", "add .", "commit -qm Start"]) {
    execFileSync("git", [...identity, ...args.split(" ")], { cwd: root });
  }
  write("b.test.ts", untracked ?? "");
  write(".env", `JWT_SECRET=${phrase}\nKEY=${A}`);

  expect(await mask(`${TOKEN} ${phrase} ${inSource} ${untracked} ${A}`)).toBe(`${TOKEN} ${phrase} # # #`);
});

test("a file that is too large is reported", async () => {
  const { mask, problems } = open({ ".env": "A=1\n".repeat(300_000) });
  await mask("");

  expect(problems[0]).toBe(".env is over 1 MiB, so its values are not masked.");
});

test("any random value is found however it is quoted, and masking twice changes nothing", async () => {
  const quote = fc.constantFrom("", '"', "'");
  const name = fc.stringMatching(/^[A-Z]{1,8}_(KEY|TOKEN)$/);
  const { secrets } = open({ ".env": `KEY=${A}\nPASS=HIDDEN\nHIDDEN=PASS` });

  const hidesValue = fc.asyncProperty(name, quote, fc.string(), fc.string(), async (key, mark, seed, noise) => {
    const value = random(seed);
    expect(readSecrets("env", ".env", `# ${noise}\n${key}=${mark}${value}${mark}\n`)).toContainEqual(
      expect.objectContaining({ value }),
    );

    const text = `${noise}${A} PASS=HIDDEN ${noise}`;
    const masked = applyMasks(text, await secrets.find(text));
    expect(masked).not.toContain(A);
    expect(await secrets.find(masked)).toEqual([]);
  });
  await fc.assert(hidesValue, { seed: 1, numRuns: 200 });
});
