import { lstatSync } from "node:fs";
import { type ConfigFile, deleteConfig, writeConfigs } from "./config-file.js";
import { removeDepth } from "./depth-setting.js";
import type { Entry, Half } from "./places.js";
import { addPlugin, freshConfig, type ListKey, removePlugin, repointPlugin } from "./plugin-list.js";

/** Changes to configs, held in memory so that a config that cannot be read stops all of them. */
export class Edits {
  /** By path. A text of undefined stands for no file. */
  readonly #drafts = new Map<string, { config: ConfigFile; text: string | undefined }>();

  /** The config's text with the edits so far, or undefined when there would be no such file. */
  textOf(config: ConfigFile): string | undefined {
    const draft = this.#drafts.get(config.path);
    return draft ? draft.text : originalText(config);
  }

  set(config: ConfigFile, text: string | undefined): void {
    this.#drafts.set(config.path, { config, text });
  }

  add(config: ConfigFile, key: ListKey, spec: string, { schema }: Half): void {
    const text = this.textOf(config);
    this.set(config, text === undefined ? freshConfig(spec, schema, key) : addPlugin(text, spec, schema, key));
  }

  /** Call it before any `remove`, which shifts the entries' places. */
  repoint(entry: Entry, spec: string): void {
    if (entry.spec !== spec) this.set(entry.config, repointPlugin(this.textOf(entry.config) ?? "", entry, spec));
  }

  /** Takes the entries out, with iDumb's nesting depth, and a file that `add` created and nobody has changed. */
  remove(entries: readonly Entry[], { schema }: Half): void {
    // From the end, so that the places still to come hold.
    for (const { config, key, index, spec } of entries.toReversed()) {
      const text = removeDepth(this.textOf(config) ?? "");

      // Git may have changed the line ends since.
      const isFresh = text.replaceAll("\r\n", "\n") === freshConfig(spec, schema, key);
      const wasCreated = isFresh && !lstatSync(config.path).isSymbolicLink();
      this.set(config, wasCreated ? undefined : removePlugin(text, index, schema, key));
    }
  }

  /** Writes what differs from the disk. `beforehand` runs once it is clear that the files can be written. Throws IdumbError. */
  async apply(beforehand?: () => Promise<void>): Promise<{ written: string[]; deleted: string[] }> {
    const changed = [...this.#drafts.values()].filter(({ config, text }) => text !== originalText(config));
    const written = changed.flatMap(({ config, text }) => (text === undefined ? [] : [{ ...config, text }]));
    const deleted = changed.flatMap(({ config, text }) => (text === undefined ? [config] : []));

    await writeConfigs(written, beforehand);
    for (const config of deleted) await deleteConfig(config);

    return { written: written.map(({ path }) => path), deleted: deleted.map(({ path }) => path) };
  }
}

function originalText({ realPath, text }: ConfigFile): string | undefined {
  return realPath === undefined ? undefined : text;
}
