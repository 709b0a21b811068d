import type { KeptCommit } from "@idumb/core";
import type { Loss } from "../loss.js";
import { isUnknown } from "./arguments.js";
import { forecastAfter } from "./earlier.js";
import type { GitCommand } from "./entry.js";
import type { Ref } from "./repository.js";

const shortName = (ref: string): string => ref.replace(/^refs\/(heads|tags)\//, "");

export async function lostCommits({ repository, root }: GitCommand, commits: KeptCommit[]): Promise<Loss[]> {
  if (commits.length === 0) return [];

  const top = await repository.top();
  return [
    { kind: "commits", commits: commits.map((commit) => (top === root ? commit : { ...commit, repository: top })) },
  ];
}

export function keptRef({ name, id }: Ref, isDeleted: boolean): KeptCommit {
  const branchKind = isDeleted && name !== "HEAD" ? "branch" : "commits";
  return { id, kind: name.startsWith("refs/tags/") ? "tag" : branchKind, name: shortName(name) };
}

/** The full name of the branch that will be current when the command runs, or `HEAD`. */
export async function currentBranch({ repository, earlier }: GitCommand): Promise<string> {
  return (await forecastAfter(earlier, [])).head ?? repository.head();
}

/** The refs with these full names. A name that cannot be seen stands for all that begin as it does. */
async function refsNamed({ repository }: GitCommand, names: string[]): Promise<Ref[]> {
  const exact = new Set(names);
  const prefixes = names.filter(isUnknown).map((name) => /^[\w/.-]*/.exec(name)?.[0] ?? "");
  const refs = await repository.refs();
  const named = refs.filter(({ name }) => exact.has(name) || prefixes.some((prefix) => name.startsWith(prefix)));

  const detached = exact.has("HEAD") ? await repository.resolve("HEAD") : undefined;
  return detached ? [...named, { name: "HEAD", id: detached }] : named;
}

/**
 * What goes when refs are moved to `target`, or deleted if there is none. A branch counts when no other ref will reach
 * its tip. A tag always counts, since nothing else records which commit it named.
 */
export async function moveRefs(command: GitCommand, names: string[], target?: string): Promise<Loss[]> {
  const { repository, earlier } = command;
  const named = await refsNamed(command, names);
  if (named.length === 0) return [];

  // git deletes no branch that is checked out, so that one stays even when the names cannot be seen.
  const staying = names.some(isUnknown) && target === undefined ? await currentBranch(command) : undefined;
  const moved = named.filter(({ name }) => name !== staying);
  const movedNames = new Set(moved.map(({ name }) => name));

  const { secured, head = "HEAD" } = await forecastAfter(earlier, []);
  const newTip = target && (await repository.resolve(target.replace(/^(HEAD|@)(?=$|[~^])/, () => head)));
  const others = (await repository.refs()).filter(({ name }) => !movedNames.has(name));
  const holders = [newTip, ...others.map(({ id }) => id)];
  for (const revision of secured) holders.push(await repository.resolve(revision));

  const range = [...moved.map(({ id }) => id), ...holders.flatMap((id) => (id ? `^${id}` : []))];
  const unreachable = new Set((await repository.ask(["rev-list", "--stdin"], `${range.join("\n")}\n`))?.split("\n"));

  const lost = moved.filter(({ name, id }) => (name.startsWith("refs/tags/") ? id !== newTip : unreachable.has(id)));
  return lostCommits(
    command,
    lost.map((ref) => keptRef(ref, target === undefined)),
  );
}

/** Commits that were made on a detached HEAD have no name once it moves. */
export async function leaveDetachedHead(command: GitCommand, target?: string): Promise<Loss[]> {
  return (await currentBranch(command)) === "HEAD" ? moveRefs(command, ["HEAD"], target) : [];
}

/** Newest first. */
export async function listStashes({ repository }: GitCommand): Promise<KeptCommit[]> {
  const lines = await repository.lines(["log", "-g", "--no-show-signature", "--format=%H %gs", "refs/stash", "--"]);

  return lines.map((line) => {
    const [id = "", ...message] = line.split(" ");
    return { id, kind: "stash", name: message.join(" ") };
  });
}
