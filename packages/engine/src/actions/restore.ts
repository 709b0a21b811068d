import { realpathSync } from "node:fs";
import { resolve, sep } from "node:path";
import {
  type Copy,
  CopyStore,
  escapeMarkers,
  excerpt,
  IdumbError,
  narrowCopy,
  pathsOfCopy,
  plural,
  type Restored,
  restoreCopy,
} from "@idumb/core";
import { commitLabel, summaryOf } from "../safety/copy-words.js";
import { someOf } from "../some-of.js";
import { asTyped, type Context, type Outcome } from "./context.js";
import { localTime } from "./log/time.js";

const MAX_LISTED = 30;
const MAX_NAMED = 20;

export async function listCopies(context: Context): Promise<Outcome> {
  const store = new CopyStore(context.workspace);
  const copies = (await store.listed()).map(({ copy }) => copy);
  if (copies.length === 0) return { text: "There are no saved copies.", data: [] };

  const older = copies.length - MAX_LISTED;
  const lines = [
    ...copies.slice(0, MAX_LISTED).flatMap((copy) => linesOfCopy(store, copy)),
    ...(older > 0 ? [`And ${plural(older, "older one")}, which \`idumb restore --json\` lists.`] : []),
    `To put one back: ${asTyped(context, "restore <id> [path…]")}`,
  ];
  return { text: escapeMarkers(lines.join("\n")), data: copies.map(dataOfCopy) };
}

/** Puts back a whole copy, or only the files at or under `paths`. */
export async function restore(context: Context, typedId: string, paths: readonly string[]): Promise<Outcome> {
  const { workspace, lineage } = context;
  const store = new CopyStore(workspace);
  const id = typedId.trim().toLowerCase();

  const stored = (await store.listed()).find(({ copy }) => copy.id === id);
  if (!stored) {
    const named = escapeMarkers(excerpt(typedId, 40));
    throw new IdumbError("refused", `There is no saved copy "${named}". See ${asTyped(context, "restore")}.`);
  }

  const chosen = paths.flatMap((path) => filesNamedBy(path, stored.copy, store, context));
  const copy = paths.length > 0 ? narrowCopy(stored.copy, chosen) : stored.copy;
  const restored = await restoreCopy(store, { ...stored, copy });

  const text = linesOfResult(restored, store, context).join("\n");
  // The files are back, and a journal that cannot be written must not say otherwise.
  await workspace.note(lineage[0], { type: "restored", id, message: text }).catch(() => {});

  return { text: escapeMarkers(text), data: dataOfResult(id, restored), isFinding: restored.failures.length > 0 };
}

/** A path counts from the caller's folder or, if that names nothing, from the root, as the list shows it. */
function filesNamedBy(typed: string, copy: Copy, store: CopyStore, context: Context): string[] {
  const root = store.worktreeOf(copy) ?? store.root;
  const directory = realpathSync.native(context.directory ?? process.cwd());

  for (const base of [directory, root]) {
    const wanted = resolve(base, typed);
    const files = pathsOfCopy(copy).filter((path) => `${resolve(root, path)}${sep}`.startsWith(`${wanted}${sep}`));
    if (files.length > 0) return files;
  }

  const message = `The copy ${copy.id} has no file at "${excerpt(typed, 100)}". It has ${summaryOf(copy)}.`;
  throw new IdumbError("refused", escapeMarkers(message));
}

function linesOfCopy(store: CopyStore, copy: Copy): string[] {
  const root = store.worktreeOf(copy);
  const origin = root === store.root ? "" : `, in the ${root ? "" : "removed "}worktree ${root ?? copy.worktree.root}`;

  return [
    `${copy.id}  ${localTime(new Date(copy.at))}  ${excerpt(copy.command, 100)}`,
    `  ${summaryOf(copy)}${origin}`,
  ];
}

function dataOfCopy(copy: Copy): object {
  const { id, at, command, worktree } = copy;
  const commits = copy.commits.map((commit) => ({ id: commit.id, kind: commit.kind, name: commit.name }));

  return { id, at, command, paths: pathsOfCopy(copy), commits, worktree: worktree.root };
}

function linesOfResult(restored: Restored, store: CopyStore, context: Context): string[] {
  const { root, files, unchanged, staged, commits, failures, backup } = restored;
  const listing = (start: string, paths: string[]): string[] =>
    paths.length > 0 ? [`${start} ${someOf(paths.toSorted(), MAX_NAMED)}.`] : [];

  return [
    ...(root === store.root ? [] : [`In the worktree ${root}:`]),
    ...listing("Restored", files),
    ...listing("Restored the staged version of", staged),
    ...listing("Already as saved:", unchanged),
    ...commits.map(lineOfCommit),
    ...failures.slice(0, MAX_NAMED).map(({ name, why }) => `Could not restore ${excerpt(name, 200)}: ${why}.`),
    ...(failures.length > MAX_NAMED ? [`And ${plural(failures.length - MAX_NAMED, "more failure")}.`] : []),
    ...(backup ? [`What was there is saved. To go back: ${asTyped(context, `restore ${backup.id}`)}`] : []),
  ];
}

function lineOfCommit({ commit, as }: Restored["commits"][number]): string {
  const newName = as === commit.name ? "" : ` as the ${commit.kind === "tag" ? "tag" : "branch"} ${as}`;

  return `Restored ${excerpt(commitLabel(commit), 200)}${newName}.`;
}

function dataOfResult(id: string, { root, commits, backup, ...lists }: Restored): object {
  const named = commits.map(({ commit, as }) => ({ id: commit.id, kind: commit.kind, name: as }));

  return { id, worktree: root, ...lists, commits: named, backup: backup?.id ?? null };
}
