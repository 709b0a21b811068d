// "Whose change is it?", for one file over many calls.

import * as z from "zod";
import type { FileChange } from "./attribution.js";

const MAX_SEEN = 32;

/** `own`: only agents made its uncommitted content. `mixed`: some is the user's. `uncertain`: some may be. */
export type Ownership = "own" | "mixed" | "uncertain";

export const entrySchema = z.looseObject({
  path: z.string(),
  /** Contents that the agents' calls left. A set, because overlapping calls end in any order. */
  seen: z.array(z.string()),
  /** Those of them that nothing ties to a call. */
  doubted: z.array(z.string()).optional(),
  isMixed: z.boolean(),
  /** No content is doubted. */
  isCertain: z.boolean(),
  /** The content of the user's that a call took away from here. It is still theirs if it turns up elsewhere. */
  removedContent: z.string().optional(),
  /** The first session that saw a change. */
  witness: z.string(),
});
export type Entry = z.infer<typeof entrySchema>;

export function withSeen(entry: Entry, fingerprint: string): Entry {
  return { ...entry, seen: [...entry.seen.filter((each) => each !== fingerprint), fingerprint].slice(-MAX_SEEN) };
}

export function withChange(known: Entry | undefined, change: FileChange, session: string): Entry {
  const { path, before, after, wasDirty } = change;
  const entry = known ?? { path, seen: [], isMixed: false, isCertain: true, witness: session };

  // A long call also sees what the calls beside it did, and has nothing to add to that.
  if (!change.isCertain && entry.seen.at(-1) === after) return entry;

  // A file can go back to what the agents alone had made of it, as when a stash is popped.
  const trusted = trustedContentsOf(entry);
  if (trusted.includes(after)) return withSeen({ ...entry, seen: trusted, doubted: [], isCertain: true }, after);

  const isMixed = wasDirty && (entry.isMixed || !entry.seen.includes(before));
  // Once a file is clean again, the user's edits may still come back, and must not pass for the agents'.
  const seen = wasDirty ? entry.seen : trusted;

  const earlierDoubts = wasDirty ? doubtsOf(entry).filter((each) => each !== after) : [];
  const doubted = (change.isCertain ? earlierDoubts : [...earlierDoubts, after]).slice(-MAX_SEEN);

  return withSeen({ ...entry, seen, doubted, isMixed, isCertain: doubted.length === 0 }, after);
}

/** The agent says that it changed the file. That settles a doubt, unless the user's edits are known to be in it. */
export function withClaim(entry: Entry): Entry {
  return entry.isCertain || entry.isMixed ? entry : { ...entry, doubted: [], isCertain: true };
}

export function ownershipOf(entry: Entry, fingerprint: string): Ownership {
  if (!entry.isCertain) return "uncertain";
  return entry.isMixed || !entry.seen.includes(fingerprint) ? "mixed" : "own";
}

/** An earlier version's entry does not say which content it doubted. */
function doubtsOf({ isCertain, doubted, seen }: Entry): string[] {
  return isCertain ? [] : (doubted ?? seen);
}

/** The contents from before anyone else may have touched the file. */
function trustedContentsOf(entry: Entry): string[] {
  if (entry.isMixed) return [];
  if (entry.isCertain) return entry.seen;

  // A doubt that is too old to be in `seen` covers all of it.
  const firstDoubts = doubtsOf(entry).map((fingerprint) => entry.seen.indexOf(fingerprint));
  return entry.seen.slice(0, Math.max(0, Math.min(...firstDoubts)));
}
