import { isReadOnlySql, isReadOnlySqliteScript } from "../read-only/sqlite.js";
import { type Entry, options, query, READS, type Rule, UNKNOWN } from "../rule.js";
import { hasMarks, isUnseen, shown } from "../text.js";

const SWITCH =
  /^--?(readonly|safe|batch|bail|echo|(no)?headers?|column|csv|json|line|list|table|box|markdown|tabs|quote|html|ascii|version)$/;

/** Its options have one dash or two, and may stand anywhere. */
const sqlite: Rule = (args, input) => {
  const operands: string[] = [];
  const scripts: string[] = [];

  for (let at = 0; at < args.length; at++) {
    const arg = args[at] ?? "";
    if (/^--?cmd$/.test(arg)) scripts.push(args[++at] ?? "");
    else if (/^--?(separator|nullvalue|newline)$/.test(arg)) at++;
    else if (!arg.startsWith("-")) operands.push(arg);
    else if (!SWITCH.test(arg)) return UNKNOWN;
  }

  // With no query among its arguments, it runs its standard input.
  const queries = operands.length > 1 ? operands.slice(1) : [input];
  const isQuery = (script: string | undefined): boolean =>
    script !== undefined && !isUnseen(script) && isReadOnlySqliteScript(shown(script));

  const asksVersion = args.length === 1 && args[0] === "-version";
  const isGlobbed = operands.slice(1).some(hasMarks);
  if (asksVersion || (!isGlobbed && [...scripts, ...queries].every(isQuery))) return READS;

  return { ...UNKNOWN, reason: "is given more than plain queries" };
};

/** Servers quote and comment in ways that SQLite does not, so a query that uses those is refused. */
function isServerQuery(sql: string): boolean {
  if (/^(\\(d[a-zA-Z]{0,2}|l)\+?( [\w.*"]+)?|(show|describe) [\w .]+;?)$/i.test(sql)) return true;

  return !hasMarks(sql) && !/[$\\#[`]|--|\/\*|\binto\b/i.test(sql) && isReadOnlySql(sql);
}

/** `queryFlags` carry the queries, and `plain` matches each option that only connects or lays out the result. */
const client =
  (queryFlags: string, plain: RegExp): Rule =>
  (args) => {
    const queries = options(args, queryFlags).values(queryFlags);
    const hasPlainOptions = args.every((arg) => !arg.startsWith("-") || plain.test(arg));

    return hasPlainOptions && queries.length > 0 && queries.every(isServerQuery) ? READS : UNKNOWN;
  };

export const DATABASES: Entry[] = [
  {
    names: "sqlite3",
    rule: sqlite,
    reads: ["sqlite3 -header a.db 'select count(*) from a' .tables", "sqlite3 a.db <<E\n.mode box\nselect 1;\nE"],
    unknown: ["sqlite3 a.db 'delete from a'", "sqlite3 a.db < a.sql", "sqlite3 -init a.sql a.db 'select 1'"],
  },
  {
    names: "psql",
    rule: client("-c --command", /^(-[AtqxXw]*[chpUdAtqxXw]|--(csv|command|host|port|username|dbname)(=.*)?)$/s),
    reads: ["psql -U a -Atc 'select count(*) from a'", "psql -c '\\dt'"],
    unknown: ["psql -c 'select 1 into a'", "psql -c 'select nextval(1)'", "psql -f a -c 'select 1'", "psql -c '\\! a'"],
  },
  {
    names: "mysql mariadb",
    rule: client(
      "-e --execute",
      /^(-[NBst]*[ehPuDNBst]|-[up]\w.*|--(execute|host|port|user|password|database)(=.*)?)$/s,
    ),
    reads: ["mysql -u a -e 'show tables'", "mysql -ua -pb c -e 'select 1'"],
    unknown: ["mysql -e 'show tables; drop table a'"],
  },
  {
    names: "redis-cli",
    rule: query(/^(-[hpn] \S+ )*(ping|info|dbsize|get|keys|type|ttl|exists|hgetall|llen|lrange|smembers)( |$)/i),
    reads: ["redis-cli -p 1 ping"],
    unknown: ["redis-cli del get"],
  },
];
