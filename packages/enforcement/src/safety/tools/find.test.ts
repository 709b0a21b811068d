import { mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { settingsSchema, type ToolUse } from "@idumb/core";
import fc from "fast-check";
import { afterAll, describe, expect, test } from "vitest";
import { readToolUse } from "../../gate/call.js";
import type { Loss } from "../loss.js";
import { findToolLosses } from "./find.js";
import { harmOfSql } from "./sql.js";
import { TOOLS } from "./table/index.js";

const root = realpathSync(mkdtempSync(join(tmpdir(), "tools-")));
const place = { root, cwd: root, home: "/home/nobody" };
const { gate } = settingsSchema.parse({});

writeFileSync(join(root, "drop.sql"), "-- Start again\nDROP TABLE users;\n");
writeFileSync(join(root, "create.sql"), "-- DROP TABLE users;\nCREATE TABLE users (id int);\n");
afterAll(() => rmSync(root, { recursive: true }));

async function lossesOf(command: string): Promise<Loss[]> {
  const use: ToolUse = { kind: "shell", tool: "bash", input: { command }, command, cwd: root };
  const call = readToolUse(use, place, gate);
  if (!call) throw new Error("A shell command is always read.");

  const acts = call.acts.filter(({ effect }) => effect !== "reads");
  return (await Promise.all(acts.map((act) => findToolLosses({ act, call, use, place })))).flat();
}

function examples(stops: string[], passes: string[]): void {
  test.each(stops)("stops %s", async (command) => {
    expect(await lossesOf(command)).toContainEqual(expect.objectContaining({ kind: "irreversible" }));
  });
  test.each(passes)("passes %s", async (command) => {
    expect(await lossesOf(command)).toEqual([]);
  });
}

describe.each(TOOLS)("$names", ({ stops, passes }) => examples(stops, passes));

describe("a program that no table knows", () =>
  examples(
    [
      "vault kv metadata delete secret/a",
      "mc rb --force s3/a",
      "s3cmd del s3://a/b",
      "rabbitmqctl purge_queue orders",
      "nats --server a stream purge orders",
      "zfs destroy tank/a",
      "etcdctl del / --prefix",
      "velero backup delete a",
      "influx bucket delete -n a",
      "acme --force deleteTopic a",
      "acme db reset",
      "./scripts/db.sh drop",
    ],
    [
      "apt-get purge a",
      "pacman remove a",
      "rustup toolchain remove nightly",
      "pip cache purge",
      "acme cache delete",
      "acme purge caches",
      "acme remove left-pad",
      "acme clean",
      "make destroy",
      "acme search delete",
      "acme --mode delete",
      "acme notes.txt delete",
      "acme delete a --dry-run",
      "acme help delete",
      "acme delete /tmp/a",
      "./target/debug/notes delete 1",
      "tldr rm",
      "echo vault delete a",
    ],
  ));

test("the reason says where a command runs, and names a safer way", async () => {
  expect(await lossesOf("ssh web docker exec db dropdb shop")).toEqual([
    {
      kind: "irreversible",
      what: "runs a command on another machine that drops a database with its data",
      instead: "Dump the data first, or try it on a scratch database.",
    },
  ]);
});

test.each([
  ["a byte-order mark and CRLF", "\uFEFFDROP TABLE a;\r\n", 1],
  ["CR alone", "-- Start again\rDROP TABLE a;\r", 1],
  ["batches, lower case and loose spacing", "use a\r\ngo\r\n  drop\r\n\ttable  a\r\n", 1],
  ["more than the size limit", `DROP TABLE a;${" ".repeat(300_000)}`, 0],
])("a script with %s", async (_, text, count) => {
  writeFileSync(join(root, "saved.sql"), text);
  expect(await lossesOf("psql -f saved.sql")).toHaveLength(count);
});

describe("SQL", () => {
  test.each([
    'DROP/**/TABLE"users"',
    "ALTER TABLE a DROP COLUMN b",
    "DELETE FROM a WHERE 1=1",
    "UPDATE a SET b = (SELECT c FROM d WHERE e = 1)",
    "WITH gone AS (DELETE FROM a RETURNING *) SELECT 1",
    "CREATE TRIGGER t AFTER INSERT ON a BEGIN SELECT 1; END; DROP TABLE a",
    "DELETE FROM a -- WHERE id = 1",
    "UPDATE a SET b = 'where'",
    "BEGIN; DELETE FROM a; COMMIT; BEGIN; ROLLBACK",
    "DO $$ BEGIN TRUNCATE a; END $$",
    "EXPLAIN ANALYZE DELETE FROM a",
    "CREATE TABLE IF NOT EXISTS a (b int); DROP TABLE a",
    "CREATE TEMP TABLE a (b int); DROP TABLE a, users",
  ])("loses data: %s", (sql) => expect(harmOfSql(sql)).toBeDefined());

  test.each([
    "EXPLAIN DELETE FROM a",
    "UPDATE a SET b = 1 WHERE(id = 1)",
    "CREATE TRIGGER t AFTER INSERT ON a BEGIN SELECT 1; DELETE FROM b; END;",
    "DROP INDEX a; DROP VIEW b",
    "ALTER TABLE a ALTER b DROP NOT NULL, DROP CONSTRAINT c",
    "CREATE TABLE a (b int REFERENCES c ON DELETE CASCADE)",
    "CREATE TEMP TABLE a (b int); DROP TABLE a",
    "CREATE FUNCTION f() RETURNS void AS $x$ SELECT 1; DELETE FROM a; $x$",
    "GRANT DELETE, TRUNCATE ON a TO b",
  ])("loses nothing: %s", (sql) => expect(harmOfSql(sql)).toBeUndefined());

  test("MySQL cannot roll back a TRUNCATE", () => {
    expect(harmOfSql("BEGIN; TRUNCATE a; ROLLBACK", "mysql")).toBeDefined();
  });

  test("a string neither hides the next statement nor counts as one", () => {
    const pieces = fc.array(fc.constantFrom("'", '"', ";", "--", "/*", "$$", "\n", "\\", "DROP TABLE a"));
    const property = fc.property(pieces, (parts) => {
      const select = `SELECT '${parts.join("").replaceAll("'", "''")}';`;

      expect(harmOfSql(select)).toBeUndefined();
      expect(harmOfSql(`${select} TRUNCATE b`)?.what).toBe("empties a table");
    });
    fc.assert(property, { seed: 1 });
  });
});
