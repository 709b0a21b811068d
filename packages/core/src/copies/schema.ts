import * as z from "zod";

/** The SHA-256 of some content, which is also the name of the file that holds it. */
const contentId = z.string().regex(/^[0-9a-f]{64}$/);
const gitId = z.string().regex(/^[0-9a-f]{40,64}$/);

/** Relative to the copy's worktree, with `/`. What lies outside it is absolute. */
const path = z.string().min(1);

const savedFileSchema = z.object({
  path,
  /** The content of a link is its target. */
  content: contentId,
  isLink: z.boolean(),
  mode: z.int().min(0).max(0o7777),
});

/** What git's index held for a file, where that was neither committed nor on disk. */
const stagedFileSchema = z.object({
  path,
  repository: path,
  id: gitId,
  mode: z.string().regex(/^\d{6}$/),
  pack: contentId,
});

const savedCommitSchema = z.object({
  id: gitId,
  kind: z.enum(["branch", "tag", "stash", "commits"]),
  name: z.string(),
  repository: path,
  pack: contentId,
});

export const copySchema = z.object({
  version: z.literal(1),
  id: z.string().regex(/^[0-9a-f]{8}$/),
  at: z.iso.datetime(),
  /** What was about to run, with secrets masked. */
  command: z.string(),
  /** `name` is git's own for a linked worktree, and empty for any other. It outlasts a move, which `root` does not. */
  worktree: z.object({ name: z.string(), root: z.string() }),
  /** Set on a precaution whose command has not been seen to end. `head` is the commit that was checked out. */
  pending: z.object({ head: gitId.optional() }).optional(),
  files: z.array(savedFileSchema),
  staged: z.array(stagedFileSchema),
  commits: z.array(savedCommitSchema),
});

export type Copy = z.infer<typeof copySchema>;
export type SavedFile = z.infer<typeof savedFileSchema>;
export type StagedFile = z.infer<typeof stagedFileSchema>;
export type SavedCommit = z.infer<typeof savedCommitSchema>;

/** All the stored content that a copy needs. */
export function contentsOf({ files, staged, commits }: Copy): string[] {
  return [...files.map(({ content }) => content), ...[...staged, ...commits].map(({ pack }) => pack)];
}

/** The files that a copy can put back, sorted. */
export function pathsOf({ files, staged }: Copy): string[] {
  return [...new Set([...files, ...staged].map((file) => file.path))].sort();
}

/** The copy with only some of its files, and none of its commits. */
export function narrowed(copy: Copy, paths: Iterable<string>): Copy {
  const wanted = new Set(paths);
  const isWanted = (file: { path: string }): boolean => wanted.has(file.path);

  return { ...copy, files: copy.files.filter(isWanted), staged: copy.staged.filter(isWanted), commits: [] };
}
