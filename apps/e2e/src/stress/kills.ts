import { readdirSync, watch } from "node:fs";
import { type Host, hang, type Project, task, until } from "../harness/index.js";
import { type Ledger, moveTask, pinAnchor, writeBoth } from "./writers.js";

/** Far more than it takes to catch the host with a lock. */
const MAX_WRITES = 15;

export interface Kill {
  /** Which of the host's writes is struck. */
  write: "anchor" | "task";
  /** How many file events under that write's lock pass first. */
  delay: number;
}

export function planKills(seed: number, total: number): Kill[] {
  let state = seed;
  return Array.from({ length: total }, (_, index) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return { write: index % 2 === 0 ? "anchor" : "task", delay: (state >>> 16) % 6 };
  });
}

/** Kills the host while it writes and a subagent runs, then restarts it. Gives whether it was struck holding the lock. */
export async function killMidWrite(
  host: Host,
  project: Project,
  name: string,
  kill: Kill,
  ledger: Ledger,
): Promise<boolean> {
  await writeBoth(project, name, ledger);
  const delegation = (await project.session()).start("Delegate", {
    replies: [task("general", "never-ending")],
    children: { "never-ending": [hang("Begun")] },
  });
  await until(() => delegation.children.size > 0, 90_000);

  const { child } = (await host.server()).process;
  const lock = kill.write === "anchor" ? /anchors/ : /project_files/;
  const holdsLock = (): boolean => locksOf(project, child.pid).some((held) => lock.test(held));
  let events = 0;
  const watchers = ["locks", "tmp"].map((folder) =>
    watch(project.path(`.idumb/${folder}`), () => {
      if (!child.killed && holdsLock() && events++ >= kill.delay) child.kill("SIGKILL");
    }),
  );
  const write = kill.write === "anchor" ? pinAnchor : moveTask;
  try {
    for (let n = 1; n <= MAX_WRITES && !child.killed; n++) await write(await project.session(), `${name}-${n}`, ledger);
  } catch (error) {
    if (!child.killed) throw error;
  } finally {
    for (const watcher of watchers) watcher.close();
  }
  const wasMidWrite = child.killed;
  await host.restart("crash");
  return wasMidWrite;
}

/** A lock is a folder that holds one file, whose name has the owner's process id. */
function locksOf(project: Project, pid: number | undefined): string[] {
  const isOwned = (lock: string): boolean => {
    try {
      return readdirSync(project.path(`.idumb/locks/${lock}`)).some((token) => token.split(/\W/).includes(`${pid}`));
    } catch {
      return false;
    }
  };
  return readdirSync(project.path(".idumb/locks")).filter(isOwned);
}
