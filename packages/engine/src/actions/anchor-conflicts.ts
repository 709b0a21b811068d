import { AnchorBook, inForce, type Scoped } from "@idumb/anchors";
import { type Anchor, excerpt, maskSecrets } from "@idumb/core";
import { conflictsAmongAnchors } from "@idumb/enforcement";
import { placeOf } from "../guards/facts.js";
import { asTyped, type Context } from "./context.js";
import type { Finding } from "./validate/finding.js";

const MAX_WARNINGS = 3;

/** An anchor's words, and where they were imported from. */
export function quoteAnchor({ content, source }: Anchor): string {
  const quote = `"${excerpt(maskSecrets(content), 200)}"`;
  return source ? `${quote} (${source.file}:${source.line})` : quote;
}

/** What to say of the anchors that a newly pinned one goes against. */
export async function conflictWarnings(context: Context, id: string): Promise<string[]> {
  const pairs = await conflictingPairs(context, id);

  return pairs.slice(0, MAX_WARNINGS).map(([older, newer]) => {
    const other = older.id === id ? newer : older;
    const lift = asTyped(context, `anchor remove ${other.id}`);
    return `ANCHOR_CONFLICT: This conflicts with ${other.id}: ${quoteAnchor(other)} Both hold. To lift that one: ${lift}`;
  });
}

export async function conflictingAnchors(context: Context): Promise<Finding[]> {
  const pairs = await conflictingPairs(context);

  return pairs.map(([older, newer]) => {
    const command = older.scope === "session" ? "/idumb:anchor" : "idumb anchor";
    return {
      code: "ANCHOR_CONFLICT",
      message: `Anchor ${older.id}, ${quoteAnchor(older)}, conflicts with ${newer.id}, ${quoteAnchor(newer)}.`,
      fix: `Run \`${command} remove ${older.id}\` to lift the older one, or remove the other.`,
    };
  });
}

async function conflictingPairs({ workspace, lineage }: Context, id?: string): Promise<[Scoped, Scoped][]> {
  // A file that cannot be read is reported by whatever needs it.
  const anchors = inForce(await new AnchorBook(workspace, lineage).byScope(() => {}));

  return conflictsAmongAnchors(anchors, placeOf(workspace.root, workspace.root), id);
}
