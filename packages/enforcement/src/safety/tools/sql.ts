import { isScratchName } from "./disposable.js";
import type { Harm } from "./tool.js";

export const BACK_UP_FIRST = "Dump the data first, or try it on a scratch database.";
const NARROW_IT = "Add a WHERE clause that names the rows, and check it with a SELECT first.";

/** Each form also ends at the end of the text, so that an unclosed one is scanned once. */
const COMMENT = String.raw`--[^\r\n]*|/\*[^]*?(?:\*/|$)`;
const DOLLAR_QUOTED = String.raw`(?<runs>\bDO\s{1,20})?(?<tag>\$\w{0,63}\$)(?<body>[^]*?)(?:\k<tag>|$)`;
const STANDARD_TEXT = new RegExp(String.raw`${COMMENT}|'[^']*'?|"[^"]*"?|\x60[^\x60]*\x60?|${DOLLAR_QUOTED}`, "gi");
const MYSQL_TEXT = new RegExp(
  String.raw`${COMMENT}|#[^\r\n]*|'(?:\\[^]|[^'\\])*'?|"(?:\\[^]|[^"\\])*"?|\x60[^\x60]*\x60?`,
  "g",
);

const DROP = /^DROP (DATABASE|SCHEMA|TABLE|KEYSPACE|TABLESPACE|OWNED)\b/;
const DROPS_PART = /\bDROP (?!CONSTRAINT|INDEX|KEY|PRIMARY|FOREIGN|CHECK|DEFAULT|NOT NULL|IDENTITY|EXPRESSION)/;
const NARROWED = /\bWHERE\b(?! (1 ?= ?1|TRUE|1|ID ?>=? ?0|ID IS NOT NULL)$)|\b(LIMIT|JOIN|TOP)\b/;
const TABLE_NAMED =
  /^(?:DROP TABLE|TRUNCATE(?: TABLE)?|DELETE FROM|UPDATE|ALTER TABLE) (?:IF EXISTS )?([^ ,]+)(?= \w|$)/;

export type Dialect = "standard" | "mysql";

/** The code without its comments and strings. A quoted name stays one word, which cannot be taken for a keyword. */
function withoutText(sql: string, dialect: Dialect): string {
  let code = "";
  let end = 0;

  for (const match of sql.matchAll(dialect === "mysql" ? MYSQL_TEXT : STANDARD_TEXT)) {
    const [text] = match;
    code += sql.slice(end, match.index);
    end = match.index + text.length;

    // The body of a DO block runs at once, unlike that of a function.
    if (match.groups?.runs) code += `;${withoutText(match.groups.body?.replaceAll("$", "") ?? "", dialect)};`;
    else if (/^[-/#]/.test(text)) code += " ";
    else code += ` _${text.replace(/\W/g, "")} `;
  }
  return code + sql.slice(end);
}

/** A routine's statements run later, if ever. */
function withoutRoutines(statements: string[]): string[] {
  const opensBody = /^CREATE (\S+ ){0,6}(TRIGGER|PROCEDURE|FUNCTION|EVENT) /;
  let isInBody = false;

  return statements.filter((statement) => {
    const definition = statement.replace(/^DELIMITER \S+ /, "");
    const wasInBody = isInBody;

    if (opensBody.test(definition) && definition.includes(" BEGIN ")) isInBody = true;
    else if (/^END\b(?! (IF|LOOP|WHILE|CASE|REPEAT)\b)/.test(statement)) isInBody = false;
    return !wasInBody;
  });
}

/** The statement without what stands in brackets, whose WHERE is not its own. */
function outermost(statement: string): string {
  let depth = 0;

  return statement.replace(/[()]|[^()]+/g, (piece) => {
    if (piece === "(") depth++;
    else if (piece === ")") depth--;
    else if (depth === 0) return piece;
    return depth === 0 ? " _ " : "";
  });
}

/** In capitals and with single spaces, without a client's own commands such as `\c` or `.mode`. */
function statementsOf(sql: string, dialect: Dialect): string[] {
  return withoutText(sql, dialect)
    .toUpperCase()
    .replace(/^[ \t]*([\\.][A-Z][^\r\n;]*|GO[ \t\r]*$)/gm, ";")
    .split(";")
    .map((statement) => statement.replace(/\s+/g, " ").trim());
}

function harmOfStatement(statement: string): Harm | undefined {
  const dropped = DROP.exec(statement)?.[1];
  if (dropped === "OWNED") return { what: "drops all that a database role owns", instead: BACK_UP_FIRST };
  if (dropped) return { what: `drops a ${dropped.toLowerCase()} with its data`, instead: BACK_UP_FIRST };

  if (/^TRUNCATE \S/.test(statement)) return { what: "empties a table", instead: BACK_UP_FIRST };
  if (statement.startsWith("ALTER TABLE ") && DROPS_PART.test(statement)) {
    return { what: "drops a column or a partition with its data", instead: BACK_UP_FIRST };
  }

  const inner = statement.startsWith("WITH ") && /\( ?((DELETE|UPDATE) [^()]*)\)/.exec(statement)?.[1];
  if (inner) return harmOfStatement(inner);

  if (NARROWED.test(outermost(statement))) return undefined;
  if (statement.startsWith("DELETE ")) return { what: "deletes every row of a table", instead: NARROW_IT };
  if (statement.startsWith("UPDATE ") && statement.includes(" SET ")) {
    return { what: "overwrites a column in every row of a table", instead: NARROW_IT };
  }
  return undefined;
}

/** A table called `lab_test` may well hold real data, so a table's name must say that it is temporary. */
function isOnScratchData(statement: string): boolean {
  const database = /^DROP DATABASE (?:IF EXISTS )?_?([^ ,]+)(?= \w|$)/.exec(statement)?.[1];
  return database ? isScratchName(database) : /^_?(TMP_|SCRATCH)/.test(TABLE_NAMED.exec(statement)?.[1] ?? "");
}

/** The first harm that a script does to data that was there before it. A scratch database can only harm others. */
export function harmOfSql(sql: string, dialect: Dialect = "standard", isScratch = false): Harm | undefined {
  const ownTables = new Set<string>();
  let isInTransaction = false;
  let pending: Harm | undefined;

  for (const written of withoutRoutines(statementsOf(sql, dialect))) {
    if (/^(BEGIN( TRANSACTION| TRAN| WORK)?|START TRANSACTION)$/.test(written)) isInTransaction = true;
    if (/^(COMMIT|END|ROLLBACK)( TRANSACTION| TRAN| WORK)?$/.test(written)) {
      if (pending && !written.startsWith("ROLLBACK")) return pending;
      pending = undefined;
      isInTransaction = false;
    }

    // Without IF NOT EXISTS, a table that is created was not there before.
    const created = /^CREATE (?:TEMP |TEMPORARY )?TABLE (?!IF NOT)([^ (]+)/.exec(written)?.[1];
    if (created) ownTables.add(created);

    const statement = written.replace(/^(BEGIN|EXPLAIN ANALY[SZ]E) /, "");
    if (ownTables.has(TABLE_NAMED.exec(statement)?.[1] ?? "") || isOnScratchData(statement)) continue;
    if (isScratch && !statement.startsWith("DROP DATABASE ")) continue;

    // MySQL commits at once whatever changes a table's definition, TRUNCATE included.
    const canRollBack = isInTransaction && (dialect !== "mysql" || /^(DELETE|UPDATE) /.test(statement));
    const harm = harmOfStatement(statement);
    if (harm && !canRollBack) return harm;
    pending ??= harm;
  }
  return pending;
}
