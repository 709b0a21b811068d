import { join } from "node:path";
import { type ConfigFile, newConfig } from "./config-file.js";
import type { Edits } from "./edits.js";
import { type Entry, type Half, hasOldGlobalName, type Listing, namesOf, type Place } from "./places.js";
import type { ListKey } from "./plugin-list.js";

/** An entry that must be there afterwards. */
export type Wanted = { config: ConfigFile; key: ListKey; spec: string };

/** Makes the `wanted` entries of those in `present`, and removes the rest. Returns a line for each thing done. */
export function register(edits: Edits, half: Half, wanted: readonly Wanted[], present: readonly Entry[]): string[] {
  const pairs = wanted.map((want) => {
    const inPlace = present.filter(({ config, key }) => config === want.config && key === want.key);
    return { want, kept: inPlace.find(({ spec }) => spec === want.spec) ?? inPlace[0] };
  });
  const surplus = present.filter((entry) => !pairs.some(({ kept }) => kept === entry));

  for (const { want, kept } of pairs) if (kept) edits.repoint(kept, want.spec);
  edits.remove(surplus, half);
  for (const { want, kept } of pairs) if (!kept) edits.add(want.config, want.key, want.spec, half);

  return [
    ...pairs.map(({ want, kept }) => describe(want, kept)),
    ...surplus.map(({ spec, config }) => `Removed another entry for iDumb from ${config.path}: ${spec}`),
  ];
}

/**
 * Where both OpenCodes will find an entry in the global folder. OpenCode 2 does not read config.json, and on
 * OpenCode 1 a `plugin` list in opencode.json would replace the one there. So such a folder gets one entry for each.
 */
export function globalEntries(
  { folder }: Place,
  half: Half,
  { configs, ours, decisive }: Listing,
  spec: string,
): [Wanted, ...Wanted[]] {
  const current = configs.filter((config) => !hasOldGlobalName(config));
  const inUse = current.find((config) => ours.some((entry) => entry.config === config));
  const home = inUse ?? current[0] ?? newConfig(join(folder, namesOf(half)[0]));

  if (decisive && hasOldGlobalName(decisive)) {
    return [
      { config: decisive, key: "plugin", spec },
      { config: home, key: "plugins", spec },
    ];
  }
  return [{ config: decisive ?? home, key: "plugin", spec }];
}

function describe({ config, spec }: Wanted, kept: Entry | undefined): string {
  if (kept?.spec === spec) return `iDumb is already in ${config.path}: ${spec}`;
  if (kept) return `Updated iDumb in ${config.path}: ${spec} (was ${kept.spec})`;
  return config.realPath ? `Added iDumb to ${config.path}: ${spec}` : `Created ${config.path} with iDumb: ${spec}`;
}
