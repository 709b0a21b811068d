import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { IdumbError } from "../errors.js";
import { isJsonObject, type JsonObject } from "../json.js";
import { personalFolder } from "../personal.js";
import { Storage } from "../storage/index.js";
import { keepingLast, whenUnreadable } from "./damaged.js";
import { withoutSetting, withSetting } from "./edit.js";
import { SettingsFile } from "./file.js";
import { ALL_SETTINGS, findKey, isGroup, keysUnder, requireKey, valueAt } from "./keys.js";
import { parseLayer } from "./parse.js";
import { rewrite } from "./rewrite.js";
import { type Settings, settingsSchema } from "./schema.js";
import { readValue } from "./values.js";

const PROJECT_FILE = ".idumb/brain/config.json";

/** `global` is this person's file for every project. */
export type SettingsScope = "project" | "global";

export interface SettingEntry {
  key: string;
  /** Null for a setting that has neither a value nor a default. */
  value: unknown;
  source: SettingsScope | "default";
}

/** The project's settings over the personal ones, key by key. A list is one value. */
export class SettingsLayers {
  private readonly files: Record<SettingsScope, SettingsFile>;
  private readonly storages: Record<SettingsScope, Storage>;
  private merged: { personal: JsonObject; project: JsonObject; settings: Settings } | undefined;

  constructor(storage: Storage, onProblem: (message: string) => void) {
    const folder = personalFolder();
    const personal = join(folder, "config.json");

    this.storages = { project: storage, global: new Storage(folder) };
    this.files = {
      project: new SettingsFile(join(storage.root, PROJECT_FILE), PROJECT_FILE, whenUnreadable, onProblem),
      global: new SettingsFile(personal, personal, keepingLast, onProblem),
    };
  }

  get settings(): Settings {
    const personal = this.files.global.read().given;
    const project = this.files.project.read().given;

    if (this.merged?.personal !== personal || this.merged.project !== project) {
      this.merged = { personal, project, settings: settingsSchema.parse(overlay(personal, project)) };
    }
    return this.merged.settings;
  }

  /** Each starts with the name of its file. */
  get problems(): string[] {
    return [...this.files.project.problems(), ...this.files.global.problems()];
  }

  /** The file's name, as the user is shown it. */
  nameOf(scope: SettingsScope): string {
    return this.files[scope].name;
  }

  /** A setting, those of a group, or all. With `global`, as they are in a project that has none of its own. */
  entries(name: string | undefined, scope: SettingsScope): SettingEntry[] {
    const sources: SettingsScope[] = scope === "global" ? ["global"] : ["project", "global"];
    const settings = scope === "global" ? settingsSchema.parse(this.files.global.read().given) : this.settings;

    return keysUnder(name === undefined ? ALL_SETTINGS : requireKey(name), settings).map((key) => {
      const isSetIn = (source: SettingsScope): boolean =>
        !isGroup(key) && valueAt(this.files[source].read().given, key.path) !== undefined;

      return {
        key: key.path.join("."),
        value: valueAt(settings, key.path) ?? null,
        source: sources.find(isSetIn) ?? "default",
      };
    });
  }

  /** What a setting is for. */
  meaningOf(name: string): string | undefined {
    return requireKey(name).meaning;
  }

  /** Sets a setting from the words that the user typed. Throws IdumbError, and then nothing has changed. */
  async set(scope: SettingsScope, name: string, words: readonly string[]): Promise<void> {
    const key = requireKey(name);
    const value = readValue(key, words);

    await rewrite(this.storages[scope], this.files[scope].path, (text) => {
      const changed = withSetting(text, key.path, value);
      const { given, damage } = parseLayer(changed);

      const holds = keysUnder(key, given).every((one) => {
        return (
          isGroup(one) || isDeepStrictEqual(valueAt(given, one.path), valueAt(value, one.path.slice(key.path.length)))
        );
      });
      if (holds && !damage) return changed;

      throw new IdumbError("storage", `${this.nameOf(scope)} would not give that value, so edit it by hand.`);
    });
  }

  /** Gives whether the file had the key. One that is no setting can be removed too, by the name it has in the file. */
  async unset(scope: SettingsScope, name: string): Promise<boolean> {
    const path = findKey(name.trim())?.path ?? name.split(".");
    const wasSet = await rewrite(this.storages[scope], this.files[scope].path, (text) => withoutSetting(text, path));

    if (!wasSet) requireKey(name);
    return wasSet;
  }

  isGroup(name: string): boolean {
    return isGroup(requireKey(name));
  }

  has(name: string): boolean {
    return findKey(name.trim()) !== undefined;
  }
}

function overlay(under: JsonObject, over: JsonObject): JsonObject {
  const entries = Object.entries(over).map(([name, value]) => {
    const below = valueAt(under, [name]);
    return [name, isJsonObject(below) && isJsonObject(value) ? overlay(below, value) : value];
  });

  return { ...under, ...Object.fromEntries(entries) };
}
