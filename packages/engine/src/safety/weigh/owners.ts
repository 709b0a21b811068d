// Which files hold nothing but what the agents of a session made.

import { isAbsolute, sep } from "node:path";
import { type Authorship, fingerprintOf, isWithin, type Version } from "@idumb/core";
import { nameIn } from "./contents.js";
import { fingerprintWithCrlf, readCommittedBlobs } from "./git.js";

/** Each costs a git process. */
const MAX_CRLF_CHECKS = 50;

/** One content of a file at an absolute path: the one on disk, or the staged one. */
export type Content = Version;

export async function contentOnDisk(path: string): Promise<Content> {
  return { path, fingerprint: await fingerprintOf("", path) };
}

interface Options {
  /** A text that an agent wrote in full is the agent's. What it replaced was saved then. */
  sinceWhole?: boolean;
  /** Contents that are kept elsewhere than in the last commit, and so are as good a start. */
  spared?: readonly Content[];
}

/** Those of `contents` that are committed, or that agents alone made from nothing or from what is committed. */
export async function withoutUsersWork(
  contents: readonly Content[],
  authorship: Authorship,
  root: string,
  { sinceWhole = false, spared = [] }: Options = {},
): Promise<Set<Content>> {
  const recorded = ({ path, fingerprint }: Content): Version => ({ path: recordedName(root, path), fingerprint });
  const sparedByName = new Map(spared.map(recorded).map(({ path, fingerprint }) => [path, fingerprint]));

  const found = new Set<Content>();
  const open = new Map<Content, Version[]>();
  for (const content of contents) {
    const { isTheirs, ancestors } = authorship.trace(recorded(content), { sinceWhole });
    const isSpared = ancestors.some(({ path, fingerprint }) => sparedByName.get(path) === fingerprint);

    if (isTheirs || isSpared) found.add(content);
    else if (isWithin(root, content.path)) open.set(content, [recorded(content), ...ancestors]);
  }

  const names = new Set([...open.values()].flat().map(({ path }) => path));
  const inside = [...names].filter((name) => !isAbsolute(name));
  const committed = await readCommittedBlobs(root, inside);

  let crlfChecks = MAX_CRLF_CHECKS;
  for (const [content, versions] of open) {
    if (versions.some(({ path, fingerprint }) => committed.get(path) === fingerprint)) {
      found.add(content);
      continue;
    }

    const blob = versions.length > 1 && committed.get(versions.at(-1)?.path ?? "");
    const withCrlf = blob && crlfChecks-- > 0 && (await fingerprintWithCrlf(root, blob));
    if (versions.some(({ fingerprint }) => fingerprint === withCrlf)) found.add(content);
  }
  return found;
}

/** As the session's record spells an absolute path. */
export function recordedName(root: string, path: string): string {
  return isWithin(root, path) ? nameIn(root, path) : path.replaceAll(sep, "/");
}
