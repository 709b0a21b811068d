import type { ConfigFile } from "./config-file.js";
import type { Edits } from "./edits.js";
import type { Entry, Half } from "./places.js";
import type { ListKey } from "./plugin-list.js";

/** An entry that must be there afterwards. */
export type Wanted = { config: ConfigFile; key: ListKey; spec: string };

/** The entries that one half of iDumb needs, its main one first, and the present ones that they replace. */
export type Choice = { wanted: [Wanted, ...Wanted[]]; replaced: Entry[] };

/** Makes the `wanted` entries out of the `replaced` ones, and removes the rest. Returns a line for each thing done. */
export function register(edits: Edits, half: Half, { wanted, replaced }: Choice): string[] {
  const pairs = wanted.map((want) => {
    const inPlace = replaced.filter(({ config, key }) => config === want.config && key === want.key);
    return { want, kept: inPlace.find(({ spec }) => spec === want.spec) ?? inPlace[0] };
  });
  const surplus = replaced.filter((entry) => !pairs.some(({ kept }) => kept === entry));

  for (const { want, kept } of pairs) if (kept) edits.repoint(kept, want.spec);
  edits.remove(surplus, half);
  for (const { want, kept } of pairs) if (!kept) edits.add(want.config, want.key, want.spec, half);

  return [
    ...pairs.map(({ want, kept }) => describe(want, kept)),
    ...surplus.map(({ spec, config }) => `Removed an earlier entry for iDumb from ${config.path}: ${spec}`),
  ];
}

function describe({ config, spec }: Wanted, kept: Entry | undefined): string {
  if (kept?.spec === spec) return `iDumb is already in ${config.path}: ${spec}`;
  if (kept) return `Updated iDumb in ${config.path}: ${spec} (was ${kept.spec})`;
  return config.realPath ? `Added iDumb to ${config.path}: ${spec}` : `Created ${config.path} with iDumb: ${spec}`;
}
