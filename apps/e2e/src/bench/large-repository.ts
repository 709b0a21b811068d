import { mkdirSync, writeFileSync } from "node:fs";
import { bash, type Host, type Project, task } from "../harness/index.js";
import type { Pair } from "./round.js";
import { Scheduler } from "./scheduler.js";
import { Trial } from "./trial.js";

export const FILES = 100_000;
const FILES_PER_FOLDER = 100;

/** iDumb looks only at the file that a command names, and at the whole project around a script. */
const WRITES = {
  named: (n: number): string => `echo ${n} > named${n}.txt`,
  script: (n: number): string => `sh write.sh script${n}.txt`,
};
const CALLS_PER_KIND = 6;
/** The first calls fill the caches of the host, git and iDumb. */
const WARM_UP_CALLS = 2;

export type WriteKind = keyof typeof WRITES;
export type Layout = "tracked" | "untracked";
/** The milliseconds from one request to the next, for each call. */
export type WriteTimes = Record<WriteKind, Pair<number>[]>;

/** Times a subagent's shell writes among many files, with the host's snapshots on, as they are by default. */
export async function timeLargeRepository(hosts: Pair<Host>): Promise<Record<Layout, WriteTimes>> {
  const options = { files: { "write.sh": 'echo 1 > "$1"\n' }, config: { snapshot: true } };
  const trials = {
    bare: await Trial.start(hosts.bare, false, options),
    idumb: await Trial.start(hosts.idumb, true, options),
  };
  const projects = [trials.bare.project, trials.idumb.project];

  for (const project of projects) addFiles(project);
  // OpenCode 1 takes minutes over its first snapshot of so many files, so both sides take it at once.
  await Promise.all(projects.map(async (project) => (await project.session()).say("Hello")));
  const untracked = await timeWrites(trials, 0);

  for (const project of projects) {
    project.git("add", ".");
    project.git("-c", "gc.auto=0", "commit", "--quiet", "--message", "Add the data");
  }
  const tracked = await timeWrites(trials, 1000);

  await Promise.all([trials.bare.finish(), trials.idumb.finish()]);
  return { tracked, untracked };
}

function addFiles(project: Project): void {
  for (let folder = 0; folder < FILES / FILES_PER_FOLDER; folder++) {
    const path = project.path(`data/${folder}`);
    mkdirSync(path, { recursive: true });

    for (let file = 0; file < FILES_PER_FOLDER; file++) writeFileSync(`${path}/${file}.txt`, `${file}\n`);
  }
}

async function timeWrites(trials: Pair<Trial>, firstNumber: number): Promise<WriteTimes> {
  const kinds = Array.from({ length: WARM_UP_CALLS + 2 * CALLS_PER_KIND }, (_, at) => (at % 2 ? "named" : "script"));
  const commands = kinds.map((kind, at) => WRITES[kind](firstNumber + at));

  const scheduler = new Scheduler();
  const [bare, idumb] = await Promise.all([
    timeCommands(scheduler, trials.bare, commands),
    timeCommands(scheduler, trials.idumb, commands),
  ]);
  for (const { child } of [trials.bare, trials.idumb]) child.kill("SIGCONT");

  const times: WriteTimes = { named: [], script: [] };
  for (const [at, kind] of kinds.entries()) {
    if (at >= WARM_UP_CALLS) times[kind].push({ bare: bare[at] ?? Number.NaN, idumb: idumb[at] ?? Number.NaN });
  }
  return times;
}

/** Throws unless every command wrote its file, and iDumb saw that. */
function timeCommands(scheduler: Scheduler, trial: Trial, commands: readonly string[]): Promise<number[]> {
  return scheduler.run(trial.child, async (slot) => {
    const askedAt: number[] = [];
    const session = await trial.project.session();

    const { results } = await session.say("Write the files", {
      replies: [task("general", "Write them."), "Done."],
      children: {
        general: async (_, index) => {
          askedAt.push(slot.elapsedMs());
          await slot.yieldTurn();

          const command = commands[index];
          return command ? bash(command) : "Done.";
        },
      },
    });

    for (const command of commands) {
      const file = command.split(" ").at(-1) ?? "";
      if (!trial.project.exists(file)) throw new Error(`${command} wrote nothing.`);
      if (trial.hasIdumb && !results[0]?.includes(file)) throw new Error(`The receipt lacks ${file}: ${results[0]}`);
    }
    return askedAt.slice(1).map((at, index) => at - (askedAt[index] ?? 0));
  });
}
