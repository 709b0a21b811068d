import {
  exitOnSignals,
  type Host,
  hostVersion,
  type Project,
  readArguments,
  startHost,
  wholeNumber,
} from "../harness/index.js";
import { audit } from "./audit.js";
import { type Check, holds, linesOf } from "./check.js";
import { converse, DUMP_FILES, PINNED_RULE } from "./conversation.js";
import { killMidWrite, planKills } from "./kills.js";
import { type Ledger, writeBoth } from "./writers.js";

const KILLS = 4;
const USAGE = "Usage: pnpm stress [--opencode <1|2>] [--seed <n>]\nIt runs on OpenCode 2 unless you name 1.";

function createProject(host: Host): Promise<Project> {
  const delegating = { mode: "subagent", permission: { task: "allow" } };
  const agent = { first: delegating, second: delegating, third: delegating };
  // One level more than iDumb allows, so that the refusal is iDumb's and not the host's.
  return host.project({ files: DUMP_FILES, config: { agent }, nesting: 4 });
}

async function stress(steady: Project, victimHost: Host, seed: number): Promise<Check[]> {
  const victim = steady.on(victimHost);
  const ledger: Ledger = { anchors: [PINNED_RULE], tasks: new Map(), statusChanges: 0, refusals: [] };
  await steady.cli("anchor", "add", PINNED_RULE);
  const main = await steady.session();
  const killAll = async (): Promise<Check> => {
    let struck = 0;
    for (const [index, kill] of planKills(seed, KILLS).entries()) {
      if (await killMidWrite(victimHost, victim, `killed-${index}`, kill, ledger)) struck++;
      console.error(`Kill ${index + 1} of ${KILLS}`);
    }
    await writeBoth(victim, "revived", ledger);
    return holds(`${KILLS} kills struck a host that held a write lock`, struck === KILLS, `Only ${struck} did.`);
  };
  const writes: Promise<void>[] = [];
  const afterRound = async (round: number): Promise<void> => {
    // Each round's writes overlap the next round.
    await writes.at(-1);
    const writing = writeBoth(steady, `steady-${round}`, ledger);
    writing.catch(() => {});
    writes.push(writing);
    if (round % 5 === 0) console.error(`Compaction ${round}`);
  };
  const [conversation, kills] = await Promise.all([converse(main, afterRound), killAll()]);
  await Promise.all(writes);
  return [...conversation, kills, ...(await audit(main, victim, ledger))];
}

const options = { opencode: { type: "string" }, seed: { type: "string" } } as const;
const { version, seed } = readArguments(USAGE, { options }, (given) => ({
  version: hostVersion(given.opencode ?? "2"),
  seed: wholeNumber("--seed", given.seed ?? "1", 0, 999_999_999),
}));
exitOnSignals();
console.log(`Two processes of OpenCode ${version}, one project, seed ${seed}. This takes a few minutes.`);

const [first, second] = await Promise.all([startHost({ version }), startHost({ version })]);
const project = await createProject(first);
const checks = await stress(project, second, seed).catch((error: Error) => [
  holds("The run reached its end", false, error.stack ?? error.message),
]);
for (const check of checks) console.log(linesOf(check));
process.exit(checks.some(({ failures }) => failures.length > 0) ? 1 : 0);
