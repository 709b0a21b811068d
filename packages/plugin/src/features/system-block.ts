import { anchorBlock, inForce, isRecord, type Shelves, withStaleness } from "@idumb/anchors";
import { type Anchor, digest, type FrozenBlock } from "@idumb/core";
import { overBudgetWarning } from "../actions/anchors.js";
import type { Feature, Section } from "../feature.js";
import { type LiveSession, slot } from "../host/sessions.js";
import { isSameList } from "../lists.js";
import type { Runtime } from "../runtime.js";

/** After a compaction this share of the budget is the user's words', even when anchors could fill it. */
const WORDS_SHARE = 1 / 3;

const current = slot(
  (): { block?: FrozenBlock; isStored?: boolean; keyed?: { causes: unknown[]; key: string } } => ({}),
);
const digests = new WeakMap<readonly Anchor[], string>();
const NO_ANCHORS = digest("[]");

/** The block that the session's latest chat request carries. */
export function blockOf(session: LiveSession): FrozenBlock | undefined {
  return session.get(current).block;
}

/**
 * iDumb's one addition to the system prompt: the anchors, then other features' sections. It changes only with the
 * agent, the summary, a section's key or the user's anchors, since each change costs the provider's whole cache.
 */
export function systemBlock(runtime: Runtime): Feature {
  const { workspace } = runtime;

  async function build(key: string, shelves: Shelves, sections: Section[], hasWords: boolean): Promise<FrozenBlock> {
    const added = await Promise.all(
      sections.map(({ text }) => (typeof text === "string" ? text : runtime.guard("anchors", text))),
    );
    const { anchors, staleness } = workspace.settings;
    const now = new Date();
    const holding = inForce(shelves).map((anchor) => withStaleness(anchor, now, staleness.hours));
    const reserved = hasWords ? Math.floor(anchors.budgetChars * WORDS_SHARE) : 0;
    const { text, shown, isOverBudget } = anchorBlock(holding, anchors.budgetChars - reserved);
    if (isOverBudget && text.length > anchors.budgetChars) runtime.warn(overBudgetWarning(anchors.budgetChars));
    return {
      key,
      text: [text, ...added].filter(Boolean).join("\n\n"),
      wordsBudget: Math.max(reserved, anchors.budgetChars - text.length),
      sharedNotes: shown.filter(({ author, scope }) => author === "agent" && scope !== "session").map(({ id }) => id),
    };
  }

  return {
    name: "anchors",

    async onRequest(request) {
      const { session, agent, compaction } = request;
      const shelves = await runtime.shelvesOf(session.id);
      const sections = await runtime.features.each("section", request);
      const anchors = [shelves.project, shelves.local, shelves.session].map(digestOfUsers);
      const causes = [agent, compaction?.summary.info.id, ...anchors, ...sections.map((section) => section.key)];
      const live = session.get(current);
      if (!live.keyed || !isSameList(causes, live.keyed.causes))
        live.keyed = { causes, key: digest(JSON.stringify(causes)) };
      const { key } = live.keyed;
      const holds = (block: FrozenBlock | undefined): block is FrozenBlock =>
        block?.key === key && block.sharedNotes.every((id) => shelves.project.some((anchor) => anchor.id === id));

      const { record } = workspace.session(session.id);
      // Until it is stored, and where nothing can be, memory keeps the block stable.
      const known =
        live.isStored === false ? live.block : (await runtime.guard("anchors", () => record.read()))?.frozen;
      const frozen = holds(known)
        ? known
        : await build(key, shelves, sections, !!compaction && !(await runtime.sessions.parentOf(session.id)));
      live.block = frozen;
      if (frozen === known) return;
      live.isStored = false;
      runtime.background("anchors", async () => {
        await record.update((old) => ({ ...old, frozen, modifiedAt: new Date().toISOString() }));
        if (live.block === frozen) live.isStored = true;
      });
    },

    onSystem(session, system) {
      const text = blockOf(session)?.text;
      if (text) system[0] += `\n\n${text}`;
    },
  };
}

function digestOfUsers(anchors: readonly Anchor[]): string {
  let known = anchors.length === 0 ? NO_ANCHORS : digests.get(anchors);
  if (known === undefined) {
    known = digest(JSON.stringify(anchors.filter((anchor) => anchor.author === "user" && !isRecord(anchor))));
    digests.set(anchors, known);
  }
  return known;
}
