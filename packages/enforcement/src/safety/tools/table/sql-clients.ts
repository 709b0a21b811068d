import { isDisposableDatabase } from "../disposable.js";
import { type Invocation, operandTexts, readInvocation } from "../invocation.js";
import { BACK_UP_FIRST, type Dialect, harmOfSql } from "../sql.js";
import type { Harm, Tool } from "../tool.js";

interface Sources {
  /** Options whose value is SQL. */
  code?: string;
  /** Options whose value is a file of SQL. */
  files?: string;
  /** Operands may be SQL too. */
  operands?: boolean;
  dialect?: Dialect;
  /** Whether the database that it connects to is disposable. */
  isScratch?: (invocation: Invocation) => boolean;
}

const INCLUDE = /^[ \t]*(?:\\ir?|\\include|\\\.|\.read|source)[ \t]+['"]?([^\s;'"]+)/gim;
const MAX_INCLUDED = 10;

/** Judges all the SQL that a client is given, standard input and included files too, as one script. */
export function judgeSql({ code = "", files = "", operands = false, dialect, isScratch }: Sources) {
  return (invocation: Invocation): Harm | undefined => {
    const { values, read, input, args } = invocation;

    // SQL that opens with a comment looks like an option.
    const inline = operands ? args.filter((arg) => /\s/.test(arg)) : [];
    const texts = [...values(code), ...inline, ...values(files).map(read), input()];
    const script = texts.join("\n;\n").replace(/\$\((?:cat |< ?)([^\s)]+)\)/g, (whole, path) => read(path) ?? whole);

    const included = [...script.matchAll(INCLUDE)].slice(0, MAX_INCLUDED).map(([, path = ""]) => read(path));
    return harmOfSql([script, ...included].join("\n;\n"), dialect, isScratch?.(invocation));
  };
}

function namesDisposableDatabase(invocation: Invocation): boolean {
  const named = [...invocation.values("-d --dbname -D --database"), ...operandTexts(invocation)];
  const database = named[0] ?? invocation.environment.PGDATABASE ?? "";

  return isDisposableDatabase(database, invocation);
}

const judgeMysql = judgeSql({ code: "-e --execute", dialect: "mysql", isScratch: namesDisposableDatabase });

const DROPS_DATABASE = { what: "drops a database with its data", instead: BACK_UP_FIRST };
const POSTGRES_VALUED = "-h --host -p --port -U --username -d --dbname";

export const SQL_CLIENTS: Tool[] = [
  {
    names: "psql pgcli usql ysqlsh",
    valued: `${POSTGRES_VALUED} -c --command -f --file -v --set -o -F -P`,
    judge: judgeSql({ code: "-c --command", files: "-f --file", isScratch: namesDisposableDatabase }),
    stops: [
      "psql shop_test -c 'DROP DATABASE shop'",
      "psql -c 'DELETE FROM a WHERE id > 0'",
      "psql -c 'DROP TABLE tmp_a, users'",
      "psql -c 'DROP TABLE lab_test'",
      "psql -h db -U app -c 'DROP TABLE users'",
      "sudo -u postgres psql -Atc 'drop database shop'",
      "psql \"$DATABASE_URL\" --command='TRUNCATE orders CASCADE'",
      "psql shop <<'SQL'\n\\set ON_ERROR_STOP on\nDELETE FROM users;\nSQL",
      "echo 'DROP SCHEMA public CASCADE' | psql",
      "psql -f drop.sql",
      "psql < drop.sql",
      "cat drop.sql | psql",
      "psql -c '\\i drop.sql'",
      'psql -c "$(cat drop.sql)"',
    ],
    passes: [
      "psql -c 'DROP DATABASE IF EXISTS \"test_shop\"'",
      "psql -c 'DROP TABLE tmp_import'",
      "PGDATABASE=shop_test psql -c 'TRUNCATE a'",
      "psql -c \"SELECT 'DROP TABLE users'\"",
      "psql -c 'DELETE FROM users WHERE id = 3'",
      "psql -c BEGIN -c 'TRUNCATE users' -c ROLLBACK",
      "psql -d shop_test -c 'TRUNCATE users'",
      "psql -f create.sql",
      "psql -f missing.sql",
    ],
  },
  {
    names: "mysql mariadb mycli mysqlsh",
    valued: "-h --host -P --port -u --user -D --database -S --socket -e --execute",
    // A password is attached to its `-p`, and its letters are no options.
    judge: ({ args, ...invocation }) => {
      const kept = args.filter((arg) => !arg.startsWith("-p"));
      return judgeMysql(
        readInvocation({ ...invocation, args: kept }, "-h --host -P --port -u --user -D -S --socket -e --execute"),
      );
    },
    stops: ["mysql -uroot -psecret -e 'DROP DATABASE `shop`'", "mysql -u root -pe -Ne 'truncate table users' shop"],
    passes: [
      "mysql -u root -p -e 'TRUNCATE a' shop_test",
      "mysql -e 'SELECT TRUNCATE(1.5, 0) # ; DROP TABLE a'",
      "mysql -e \"SELECT 'a\\\\'; DROP TABLE b'\"",
    ],
  },
  {
    names: "sqlite3 sqlite duckdb litecli",
    valued: "-cmd -init -separator -nullvalue -c -s -f -e",
    rehearsals: "-readonly --readonly",
    isDisposable: (invocation) => {
      const [database = ":memory:"] = operandTexts(invocation);
      return database === "" || isDisposableDatabase(database, invocation) || invocation.isTemporary(database);
    },
    judge: judgeSql({ files: "-init -f", operands: true }),
    stops: ["sqlite3 app.db 'DROP TABLE users'", "duckdb a.duckdb -c 'DELETE FROM a'", "sqlite3 a.db '.read drop.sql'"],
    passes: [
      "sqlite3 :memory: 'DROP TABLE a'",
      "sqlite3 /tmp/a.db 'DROP TABLE a'",
      "cd /tmp && sqlite3 a.db 'DROP TABLE a'",
      "sqlite3 \"$(mktemp)\" 'DROP TABLE a'",
      "duckdb -c 'DROP TABLE a'",
      "sqlite3 app.db .tables",
    ],
  },
  {
    names:
      "sqlcmd clickhouse clickhouse-client cockroach cqlsh snowsql snow trino presto beeline hive spark-sql sqlplus",
    harmless: ["local", "demo"],
    judge: judgeSql({ code: "-Q -q --query -e --execute", files: "-i -f --file --filename --queries-file" }),
    stops: [
      "sqlcmd -S db -Q 'DROP DATABASE shop'",
      "clickhouse-client --query 'TRUNCATE TABLE events'",
      "cockroach sql -e 'DROP TABLE a'",
      "cqlsh -e 'DROP KEYSPACE shop'",
    ],
    passes: ["sqlcmd -Q 'SELECT 1'", "clickhouse local -q 'DROP TABLE a'"],
  },
  {
    names: "dropdb",
    valued: POSTGRES_VALUED,
    rehearsals: "-V --version",
    isDisposable: namesDisposableDatabase,
    dangers: [{ when: ({ operands }) => operands.length > 0, ...DROPS_DATABASE }],
    stops: ["dropdb testimonials", "dropdb --if-exists -h db shop"],
    passes: ["dropdb testdb", "dropdb --help", "dropdb -U app shop_test"],
  },
  {
    names: "pg_restore",
    valued: `${POSTGRES_VALUED} -f -F -j -n -t`,
    isDisposable: namesDisposableDatabase,
    dangers: [
      {
        flags: "-c --clean",
        when: ({ has }) => has("-d --dbname"),
        what: "drops a database's tables before it restores them",
        instead: "Restore into a new database.",
      },
    ],
    stops: ["pg_restore --clean -d shop a.dump"],
    passes: ["pg_restore -Fc -d shop a.dump", "pg_restore --clean -f a.sql a.dump"],
  },
  {
    names: "mysqladmin mariadb-admin",
    dangers: [{ commands: ["drop"], ...DROPS_DATABASE }],
    stops: ["mysqladmin -u root -p drop shop"],
    passes: ["mysqladmin flush-logs"],
  },
  {
    names: "pg_dropcluster",
    dangers: [{ what: "removes a database server's data", instead: BACK_UP_FIRST }],
    stops: ["pg_dropcluster 16 main"],
    passes: ["pg_dropcluster --help"],
  },
];
