import { harmOfUnknownProgram } from "../destroying-verb.js";
import { isDisposableDatabase } from "../disposable.js";
import { type Invocation, operandTexts } from "../invocation.js";
import { BACK_UP_FIRST } from "../sql.js";
import type { Harm, Tool } from "../tool.js";
import { judgeSql } from "./sql-clients.js";

const SCRIPT_TEXT = /\/\/[^\n]*|\/\*[\s\S]*?(\*\/|$)|'(\\.|[^'\\])*'?|"(\\.|[^"\\])*"?/g;

function judgeRedis(invocation: Invocation): Harm | undefined {
  const [command, ...keys] = operandTexts(invocation);
  const commands = command ?? invocation.input() ?? "";
  const script = /^eval$/i.test(commands) ? (keys[0] ?? "") : "";
  const calls = (name: string): boolean => new RegExp(String.raw`call\(\s*['"](${name})['"]`, "i").test(script);

  if (/^[ \t]*flush(all|db)\b/im.test(commands) || calls("flushall|flushdb")) {
    return { what: "deletes every key of a database", instead: "Delete the keys that you mean by name." };
  }

  // The names come from `xargs` or from a substitution.
  const deletesFound = /^(del|unlink)$/i.test(commands) && keys.every((key) => /^(\$\(|`|\{\}$|<)/.test(key));
  if (deletesFound || (calls("del|unlink") && calls("keys|scan"))) {
    return { what: "deletes every key that a search finds", instead: "List the keys first, and delete them by name." };
  }
  return undefined;
}

function judgeMongo(invocation: Invocation): Harm | undefined {
  const { values, read, input } = invocation;
  const files = [...values("-f --file"), ...operandTexts(invocation).filter((word) => word.endsWith(".js"))];
  const script = [...values("--eval"), ...files.map(read), input()].join("\n");
  const code = script.replace(SCRIPT_TEXT, (text) => (text.startsWith("/") ? "" : "_")).replace(/\s+/g, "");

  if (/\.dropDatabase\(|\{dropDatabase:/.test(code)) {
    return { what: "drops a database with its data", instead: BACK_UP_FIRST };
  }
  if (/\.drop\(|Command\(\{drop:/.test(code)) {
    return { what: "drops a collection with its data", instead: BACK_UP_FIRST };
  }
  if (/\.(deleteMany|remove)\((\{\}|\))/.test(code)) {
    return { what: "deletes every document of a collection", instead: "Give a filter that names the documents." };
  }
  return undefined;
}

export const STORES: Tool[] = [
  {
    names: "redis-cli valkey-cli keydb-cli",
    valued: "-h -p -s -a -u -n -r -i -d -t --user --pass --pattern --cacert --cert --key --sni --cluster",
    dangers: [
      {
        flags: "--cluster",
        when: ({ args }) => args.some((arg) => /^flush(all|db)$/i.test(arg)),
        what: "deletes every key of a cluster",
      },
    ],
    judge: judgeRedis,
    stops: [
      "redis-cli eval \"redis.call('del', unpack(redis.call('keys', '*')))\" 0",
      "redis-cli -h cache -n 2 flushdb async",
      "redis-cli --tls FLUSHALL",
      "redis-cli <<< FLUSHALL",
      "redis-cli --scan --pattern 'user:*' | xargs redis-cli del",
      "redis-cli --cluster call db:6379 flushall",
    ],
    passes: ["redis-cli get flushall", "redis-cli del session:1", "redis-cli script flush"],
  },
  {
    names: "mongosh mongo",
    valued: "--eval -f --file --host --port -u --username -p --password --authenticationDatabase",
    isDisposable: (invocation) => isDisposableDatabase(operandTexts(invocation)[0] ?? "", invocation),
    judge: judgeMongo,
    stops: [
      "mongosh mongodb://db/shop --eval 'db.dropDatabase()'",
      "mongosh --eval 'db.getCollection(\"a\").drop()'",
      "mongo shop <<< 'db.users.deleteMany({ })'",
    ],
    passes: [
      "mongosh --eval 'db.a.deleteMany({ b: 1 })'",
      "mongosh --eval 'db.a.find({ b: \"db.a.drop()\" })'",
      "mongosh --eval 'db.a.dropIndex(\"b\")'",
    ],
  },
  {
    names: "mongorestore mongoimport",
    dangers: [
      { flags: "--drop", what: "drops collections before it loads them", instead: "Load into a new database." },
    ],
    stops: ["mongorestore --drop dump"],
    passes: ["mongorestore dump", "mongorestore --drop --dryRun dump"],
  },
  {
    names: "cypher-shell",
    dangers: [
      {
        when: ({ args, input }) =>
          /\bMATCH ?\(\w+(:\w+)?\)\s+(DETACH )?DELETE\b|^\s{0,20}DROP DATABASE\b/im.test([...args, input()].join("\n")),
        what: "deletes a graph's data",
        instead: BACK_UP_FIRST,
      },
    ],
    stops: ["cypher-shell 'MATCH (n) DETACH DELETE n'"],
    passes: ["cypher-shell 'MATCH (n {id: 1}) DETACH DELETE n'"],
  },
  {
    names: "influx",
    judge: (invocation) => judgeSql({ operands: true })(invocation) ?? harmOfUnknownProgram(invocation),
    stops: ["influx -execute 'DROP DATABASE a'"],
    passes: ["influx -execute 'SHOW DATABASES'"],
  },
  {
    names: "nc ncat netcat telnet",
    dangers: [
      { when: ({ input }) => /^flush(_all|all|db)\b/im.test(input() ?? ""), what: "deletes every key of a store" },
    ],
    stops: ["echo flush_all | nc cache 11211"],
    passes: ["echo stats | nc cache 11211"],
  },
  {
    names: "kafka-topics kafka-topics.sh kafka-delete-records kafka-delete-records.sh",
    dangers: [{ flags: "--delete --offset-json-file", what: "deletes a topic's messages" }],
    stops: ["bin/kafka-topics.sh --bootstrap-server b:9092 --delete --topic orders"],
    passes: ["kafka-topics --list"],
  },
];
