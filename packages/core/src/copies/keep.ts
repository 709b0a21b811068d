/** A commit that a call would make unreachable. */
export interface KeptCommit {
  /** The full object id. */
  id: string;
  /** What it is to the user, which decides how it is put back. `commits` is a stretch of history with no name left. */
  kind: "branch" | "tag" | "stash" | "commits";
  /** The branch's or tag's short name, the stash's message, or the branch that held the commits. */
  name: string;
  /** A commit that stays reachable, such as the target of a reset. Its history need not be saved. */
  base?: string | undefined;
  /** The folder of its repository, when that is not the project's own. */
  repository?: string | undefined;
}

/** What to keep a copy of before a call runs. */
export interface Keep {
  /** Absolute paths of files and symbolic links, never of folders. A staged version is kept with its file. */
  paths: string[];
  commits: KeptCommit[];
}

/** All that any of them names, once. Undefined if that is nothing. */
export function mergeKeeps(keeps: readonly Keep[]): Keep | undefined {
  const paths = [...new Set(keeps.flatMap((keep) => keep.paths))];

  const named = keeps.flatMap((keep) => keep.commits);
  const commits = [...new Map(named.map((commit) => [`${commit.kind} ${commit.id} ${commit.name}`, commit])).values()];

  return paths.length + commits.length > 0 ? { paths, commits } : undefined;
}
