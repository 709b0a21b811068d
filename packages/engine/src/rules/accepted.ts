import type { Store, Workspace } from "@idumb/core";
import * as z from "zod";

const MAX_FILES = 5000;

const entries = z.array(z.looseObject({ path: z.string(), fingerprint: z.string(), at: z.number() }));
const fileSchema = z.looseObject({ allowed: entries, putBack: entries });

type Kind = "allowed" | "putBack";
type Content = [path: string, fingerprint: string];

/**
 * The contents of ruled files that are no breach. `allowed` ones come from a call that the user let through or that the
 * rule excepts. `putBack` ones were written by iDumb itself.
 */
export class AcceptedContents {
  private readonly store: Store<z.infer<typeof fileSchema>>;

  constructor({ storage }: Workspace) {
    this.store = storage.store(".idumb/accepted.json", {
      version: 1,
      schema: fileSchema,
      empty: () => ({ allowed: [], putBack: [] }),
    });
  }

  /** The fingerprint that was last accepted for each path, at or after the time `since`. */
  async read(kind: Kind, since = 0): Promise<Map<string, string>> {
    const recent = (await this.store.read())[kind].filter(({ at }) => at >= since);

    return new Map(recent.map(({ path, fingerprint }) => [path, fingerprint]));
  }

  async add(kind: Kind, contents: readonly Content[]): Promise<void> {
    if (contents.length === 0) return;

    const added = contents.map(([path, fingerprint]) => ({ path, fingerprint, at: Date.now() }));
    const paths = new Set(added.map(({ path }) => path));

    await this.store.update((stored) => {
      const others = stored[kind].filter(({ path }) => !paths.has(path));
      return { ...stored, [kind]: [...others, ...added].slice(-MAX_FILES) };
    });
  }
}
