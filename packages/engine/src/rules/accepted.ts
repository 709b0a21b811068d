import type { Store, Workspace } from "@idumb/core";
import * as z from "zod";

const MAX_FILES = 5000;

const fileSchema = z.looseObject({ files: z.array(z.tuple([z.string(), z.string()])) });

/** The contents of ruled files that are no breach: the user let their call through, or the rule excepts it. */
export class AcceptedContents {
  private readonly store: Store<z.infer<typeof fileSchema>>;

  constructor({ storage }: Workspace) {
    this.store = storage.store(".idumb/accepted.json", {
      version: 1,
      schema: fileSchema,
      empty: () => ({ files: [] }),
    });
  }

  /** The fingerprint that was last accepted for each path. */
  async read(): Promise<Map<string, string>> {
    return new Map((await this.store.read()).files);
  }

  async add(contents: readonly [path: string, fingerprint: string][]): Promise<void> {
    if (contents.length === 0) return;
    const added = new Map(contents);

    await this.store.update((stored) => {
      const others = stored.files.filter(([path]) => !added.has(path));
      return { ...stored, files: [...others, ...added].slice(-MAX_FILES) };
    });
  }
}
