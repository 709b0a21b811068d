import { arch, availableParallelism, cpus, loadavg, release, totalmem, type } from "node:os";
import {
  exitOnSignals,
  type HostVersion,
  hostVersion,
  readArguments,
  startHost,
  wholeNumber,
} from "../harness/index.js";
import { launch } from "../harness/processes.js";
import { timeLargeRepository } from "./large-repository.js";
import { type Measures, type Pair, playRound, warmUp } from "./round.js";
import { type Column, figure, report } from "./table.js";

const USAGE = `Usage: pnpm bench [--rounds <n>] [--opencode <1|2>] [--rules <n>] [--small]
  --rounds    Rounds on each host, default 4. An even number lets each side go first equally often.
              With 0, only the large repository is measured.
  --opencode  Measures only this version. By default, both.
  --rules     Gives the project of each round this many rules of mixed kinds. By default, none.
  --small     Leaves out the large repository.`;

interface Options {
  rounds: number;
  rules: number;
  isSmall: boolean;
  versions: HostVersion[];
}

function readOptions(): Options {
  const options = {
    rounds: { type: "string" },
    opencode: { type: "string" },
    rules: { type: "string" },
    small: { type: "boolean" },
  } as const;

  return readArguments(USAGE, { options }, ({ rounds = "4", opencode, rules = "0", small }) => ({
    rounds: wholeNumber("--rounds", rounds, 0, 999),
    rules: wholeNumber("--rules", rules, 0, 999),
    isSmall: Boolean(small),
    versions: opencode === undefined ? [1, 2] : [hostVersion(opencode)],
  }));
}

function describeMachine(): string {
  const memory = `${figure(totalmem() / 2 ** 30, 1)} GB`;
  const hardware = `${cpus()[0]?.model}, ${availableParallelism()} cores, ${memory}, load ${figure(loadavg()[0] ?? 0, 1)}`;
  return `${hardware}\n${type()} ${release()} ${arch()}, Node ${process.version}`;
}

async function measure(version: HostVersion, { rounds: count, rules, isSmall }: Options): Promise<Column> {
  const [bare, idumb] = await Promise.all([startHost({ version }), startHost({ version })]);

  try {
    const { stdout } = await launch(bare.driver.binary, ["--version"], bare.home, bare.env).exited;
    const title = `OpenCode ${/\d\S*/.exec(stdout)?.[0] ?? version}`;

    console.error(`${title}: warm-up`);
    await Promise.all([warmUp(bare, false), warmUp(idumb, true)]);

    const rounds: Pair<Measures>[] = [];
    for (let round = 1; round <= count; round++) {
      console.error(`${title}: round ${round} of ${count}`);
      rounds.push(await playRound({ bare, idumb }, round % 2 === 0, rules));
    }

    if (isSmall) return { title, rounds };

    console.error(`${title}: large repository`);
    return { title, rounds, large: await timeLargeRepository({ bare, idumb }) };
  } finally {
    await Promise.all([bare.stop(), idumb.stop()]);
  }
}

const options = readOptions();
exitOnSignals();
console.log(describeMachine());

const columns: Column[] = [];
try {
  for (const version of options.versions) columns.push(await measure(version, options));
} finally {
  if (columns.length > 0) console.log(`\n${report(columns)}`);
}
