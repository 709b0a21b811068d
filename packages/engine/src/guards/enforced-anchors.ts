import { type AnchorsByScope, inForce } from "@idumb/anchors";
import { type Anchor, rulesOf } from "@idumb/core";

/** By the first anchor of a project. A store hands out the same objects until its file changes. */
const settled = new WeakMap<Anchor, { given: readonly Anchor[]; enforced: Anchor[] }>();

/**
 * The anchors that are enforced. An agent's notes for its session can hide none of them. Ranking 200 anchors takes
 * longer than all else in a call, so the answer is kept for as long as they stay the same.
 */
export function rulesIn(anchors: AnchorsByScope): Anchor[] {
  const session = anchors.session.filter(({ author }) => author === "user");
  const given = Object.values({ ...anchors, session }).flat();

  const [first] = given;
  if (!first) return [];

  const known = settled.get(first);
  if (known?.given.length === given.length && known.given.every((anchor, at) => anchor === given[at])) {
    return known.enforced;
  }

  const enforced = inForce({ ...anchors, session }).filter((anchor) => rulesOf(anchor).length > 0);
  settled.set(first, { given, enforced });
  return enforced;
}
