import { runGit } from "../git.js";
import { readCommitted, readStatus } from "./git.js";

const MAX_MOVES = 500;
const OWN_COMMIT = /^commit( \((amend|initial)\))?:/;

export interface HeadMoves {
  /** The files that are as a pull, a merge, a reset or a switch of branch has left them. */
  brought: Set<string>;
  /** The files of the commits that were made here. */
  committed: Set<string>;
}

/** What git has done since `head` was checked out. */
export async function headMovesSince(root: string, head: string | undefined): Promise<HeadMoves> {
  const git = async (...args: string[]): Promise<string> =>
    (await runGit(args, { cwd: root, timeoutMs: 15_000 })).stdout.trim();

  const current = (await git("rev-parse", "--verify", "--quiet", "HEAD")) || undefined;
  if (current === head) return { brought: new Set(), committed: new Set() };

  const log = await git("log", "--walk-reflogs", "--no-show-signature", `-${MAX_MOVES}`, "--format=%H %gs", "HEAD");
  const moves = log.split("\n").map((line) => ({ to: line.split(" ")[0], what: line.slice(line.indexOf(" ") + 1) }));
  const count = moves.findIndex(({ to }) => to === head);

  // Without a reflog, a commit cannot be told from a pull.
  const logged = moves.slice(0, count).map((move, index) => ({ ...move, from: moves[index + 1]?.to }));
  const brought = new Set<string>();
  const committed = new Set<string>();

  for (const { from, to, what } of count > 0 ? logged : [{ from: head, to: current, what: "" }]) {
    const files = OWN_COMMIT.test(what) ? committed : brought;
    for (const path of (await readCommitted(root, from, to)).keys()) files.add(path);
  }

  const status = brought.size > 0 ? await readStatus(root, [...brought]) : undefined;
  for (const path of status?.dirty.keys() ?? []) brought.delete(path);
  return { brought, committed };
}
