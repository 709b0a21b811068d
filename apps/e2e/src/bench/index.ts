import { readFileSync } from "node:fs";
import { arch, availableParallelism, cpus, loadavg, release, totalmem, type } from "node:os";
import { join } from "node:path";
import { bundleFolder } from "../harness/bundle.js";
import { exitOnSignals, type Host, startHost } from "../harness/index.js";
import { BINARY as OPENCODE } from "../harness/opencode1/server.js";
import { launch } from "../harness/processes.js";
import { heapRow } from "./heap-row.js";
import { hookRows, sampledRow } from "./hook-rows.js";
import { hostRows, restingMemoryRow } from "./host-rows.js";
import { readOptions } from "./options.js";
import { type Engine, findEngine } from "./simulate.js";
import { figure, type Row, report } from "./table.js";

async function describeMachine(host: Host, engine: Engine): Promise<string> {
  const load = figure(loadavg()[0] ?? 0, 1);
  const opencode = (await launch(OPENCODE, ["--version"], host.home, host.env).exited).stdout.trim();
  const { version } = JSON.parse(readFileSync(join(bundleFolder(), "package.json"), "utf8"));
  return [
    `${cpus()[0]?.model}, ${availableParallelism()} cores, ${figure(totalmem() / 2 ** 30, 1)} GB, load ${load}`,
    `${type()} ${release()} ${arch()}, Node ${process.version}, OpenCode ${opencode}, iDumb ${version}`,
    `Simulated hook time and the heap are measured under ${engine.name}.\n`,
  ].join("\n");
}

const { parts, rounds, sessions, profile } = readOptions();
exitOnSignals();
const host = await startHost();
const rows: Row[] = [];
try {
  const engine = await findEngine(host);
  console.log(await describeMachine(host, engine));
  if (parts.includes("host")) rows.push(...(await hostRows(host, rounds)));
  if (parts.includes("memory")) rows.push(await restingMemoryRow(host, rounds));
  if (parts.includes("hooks")) rows.push(...(await hookRows(host, engine, rounds, profile)));
  if (parts.includes("sampled")) rows.push(await sampledRow(host, rounds));
  if (parts.includes("heap")) rows.push(await heapRow(host, engine, sessions));
} finally {
  if (rows.length > 0) console.log(`\n${report(rows)}`);
  await host.stop();
}
