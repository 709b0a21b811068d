// Tells whether text for SQLite only queries. What is not listed here counts as a write.

import { list } from "../text.js";
import { MAX_CODE_LENGTH } from "./tokens.js";

const QUOTED_OR_COMMENT = /'[^']*'|"[^"]*"|`[^`]*`|\[[^\]]*\]|--[^\n]*|\/\*[\s\S]*?(?:\*\/|$)/g;
const WRITING_WORD =
  /\b(insert|update|delete|replace(?! ?\()|create|drop|alter|attach|vacuum|reindex|pragma_optimize)\b/;

const DOT_COMMAND =
  /^\.(tables?|schema|fullschema|indexes|indices|databases|dbinfo|dump|headers?|mode|width|separator|nullvalue|timer|timeout|print|show|eqp|quit|exit)( |$)/;

/** These take the name of what to describe. */
const DESCRIBING_PRAGMA =
  /^pragma (\w+\.)?(table_x?info|table_list|index_list|index_x?info|foreign_key_list|foreign_key_check|integrity_check|quick_check)( ?\([\w ]*\))?$/;
/** With a value, these would set it. */
const ASKING_PRAGMA =
  /^pragma (\w+\.)?(database_list|compile_options|user_version|schema_version|application_id|journal_mode|page_count|page_size|freelist_count|encoding|foreign_keys|auto_vacuum|synchronous|cache_size|busy_timeout)$/;

/** The functions that only compute, and the keywords that a bracket may follow. */
const BEFORE_BRACKET = new Set(
  list(`select from where and or not in on as join using exists values over filter by when then else case all distinct
    union intersect except between like glob is having limit offset materialized cast decimal numeric varchar count sum total avg min max abs
    round ceil floor sqrt pow power log ln exp mod sign length octet_length lower upper substr substring instr trim ltrim
    rtrim replace printf format concat concat_ws group_concat string_agg coalesce ifnull nullif iif typeof hex unhex
    quote char unicode random date time datetime julianday strftime unixepoch timediff row_number rank dense_rank
    percent_rank ntile lag lead first_value last_value sqlite_version match snippet highlight bm25 generate_series`),
);

function isQuery(statement: string): boolean {
  if (statement === "" || DESCRIBING_PRAGMA.test(statement) || ASKING_PRAGMA.test(statement)) return true;
  if (!/^(explain (query plan )?)?(select|with|values)\b/.test(statement) || WRITING_WORD.test(statement)) return false;

  // The columns of a common table stand in brackets too.
  const withoutColumns = statement.replace(/\b\w+ ?\([\w, ]{1,200}\) as \(/g, "as (");
  const called = [...withoutColumns.matchAll(/\b(\w+) ?\(/g)].map(([, name = ""]) => name);

  return called.every((name) => BEFORE_BRACKET.has(name) || /^(jsonb?|pragma)(_|$)/.test(name));
}

/** Whether every statement is a query that calls only known functions. */
export function isReadOnlySql(sql: string): boolean {
  if (sql.length > MAX_CODE_LENGTH) return false;

  const bare = sql.replace(QUOTED_OR_COMMENT, (text) => (/^[-/]/.test(text) ? " " : " quoted "));
  if (/['"`[\\]/.test(bare)) return false;

  return bare.split(";").every((statement) => isQuery(list(statement.toLowerCase()).join(" ")));
}

/** Whether input for the `sqlite3` program holds only queries, and dot commands that show something. */
export function isReadOnlySqliteScript(script: string): boolean {
  const sql: string[] = [];

  for (const line of script.split("\n")) {
    const text = line.trim();
    // The program ends a statement at a lone `go` or `/`, and skips a line that starts with `#`.
    if (/^(go\b|\/(?!\*)|#)/i.test(text)) return false;

    if (!text.startsWith(".")) {
      sql.push(line);
      continue;
    }

    // What comes before a dot command must be whole, or the line might lie inside a string.
    if (!DOT_COMMAND.test(text) || !isReadOnlySql(sql.splice(0).join("\n"))) return false;
  }
  return isReadOnlySql(sql.join("\n"));
}
