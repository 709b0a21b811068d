import { options } from "../../../shell/rule.js";
import { isDisposableDatabase, isLoopback, usesDisposableDatabase } from "../disposable.js";
import type { Invocation } from "../invocation.js";
import { BACK_UP_FIRST, harmOfSql } from "../sql.js";
import type { Harm, Tool } from "../tool.js";

/** Comments and strings. Each form also ends at the end of the text, so that an unclosed one is scanned once. */
const TEXT = /(?:#|\/\/)[^\n]*|("""|'''|["'`])((?:\\[\s\S]|[^\\])*?)(?:\1|\\?$)/g;

/** In these, a number between `@` signs stands for a string. */
const RUNS_SQL = /(?:\b(?:execute|executescript|query|db\.(?:exec|run))|\$executeRaw\w*)(?:\((?:text\()?f?)?@(\d+)@/g;
const SENDS_DELETE = /\b(?:requests|httpx|axios)\.delete\(f?@(\d+)@/g;
const OPENS_DATABASE = /(?:connect|create_engine|Database|DatabaseSync)\(f?@(\d+)@/g;
const EMPTIES_STORE =
  /\.(drop_all|drop_database|dropDatabase|flushall|flushdb|flushAll|flushDb)\(|\.(deleteMany|delete_many)\((\{\})?\)/;

function sourceOf({ args, input }: Invocation): string {
  const { values, operands } = options(args, "-c -e --eval -W -X", true);
  const [inline] = values("-c -e --eval");

  // With a script to run, standard input is only data.
  return inline ?? ((operands[0] ?? "-") === "-" ? (input() ?? "") : "");
}

function judgeCode(invocation: Invocation): Harm | undefined {
  const strings: string[] = [];
  const code = sourceOf(invocation)
    .replace(TEXT, (_, quote?: string, text = "") => (quote ? `@${strings.push(text) - 1}@` : ""))
    .replace(/(?<=\()\s+/g, "");
  const stringsIn = (call: RegExp): string[] => [...code.matchAll(call)].map(([, at]) => strings[Number(at)] ?? "");

  if (stringsIn(SENDS_DELETE).some((url) => /^https?:/.test(url) && !isLoopback(url))) {
    return { what: "sends a request that deletes something on another machine" };
  }

  const isScratch = (database: string): boolean => isDisposableDatabase(database, invocation);
  const makesOwnDatabase = /\b(tempfile|mkdtemp\w*|tmpdir|fakeredis)\b|\bduckdb\.(connect\(\)|execute|query)/.test(
    code,
  );
  const isInMemory = strings.some((text) => /:memory:$|^sqlite:\/\/$/.test(text));
  if (makesOwnDatabase || isInMemory || stringsIn(OPENS_DATABASE).some(isScratch)) return undefined;

  if (EMPTIES_STORE.test(code)) return { what: "drops or empties a database's contents", instead: BACK_UP_FIRST };
  return harmOfSql(stringsIn(RUNS_SQL).join("\n;\n").replaceAll("\\n", "\n"));
}

/** Code on the command line or on standard input that calls a database's driver or an HTTP client. */
export const INLINE_CODE: Tool[] = [
  {
    names: "python py node tsx ts-node",
    isDisposable: usesDisposableDatabase,
    judge: judgeCode,
    stops: [
      `python3 -c "import sqlite3; sqlite3.connect('app.db').execute('DROP TABLE a')"`,
      `python - <<'E'\n# It's time\ncursor.execute(\n  """TRUNCATE a"""\n)\nE`,
      "python -c 'from app import db; db.drop_all()'",
      "node -e 'prisma.user.deleteMany()'",
      `python -c "requests.delete('https://example.com/a')"`,
    ],
    passes: [
      "node -e \"child.exec('truncate -s 0 a.log')\"",
      "python -c \"duckdb.execute('DROP TABLE a')\"",
      `python -c "print('db.drop_all()', 'DROP TABLE a')"`,
      `python -c "sqlite3.connect(':memory:').execute('DROP TABLE a')"`,
      `python -c "sqlite3.connect('/tmp/a.db').execute('DROP TABLE a')"`,
      `python -c "c.execute('DELETE FROM a WHERE id = 1')"`,
      `python -c "requests.delete('http://localhost:8000/a')"`,
      "python lint.py <<< 'db.drop_all()'",
      "node -e 'prisma.user.deleteMany({ where: { id: 1 } })'",
    ],
  },
];
