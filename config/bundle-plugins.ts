import { readFile } from "node:fs/promises";
import type { Options } from "tsup";

type Plugin = NonNullable<Options["esbuildPlugins"]>[number];

export const zodInEnglishOnly: Plugin = {
  name: "zod-in-english-only",
  setup(build) {
    build.onLoad({ filter: /zod[\\/]v4[\\/]locales[\\/]index\.js$/ }, () => ({
      contents: 'export { default as en } from "./en.js";',
    }));
  },
};

/** fdir looks for picomatch when it loads, for a feature that iDumb does not use. Bun may download what it cannot find. */
export const fdirWithoutLookup: Plugin = {
  name: "fdir-without-lookup",
  setup(build) {
    build.onLoad({ filter: /fdir[\\/]dist[\\/]index\.mjs$/ }, async ({ path }) => {
      const source = await readFile(path, "utf8");
      return { contents: source.replace(/__require(\.resolve)?\("picomatch"\)/g, "null") };
    });
  },
};

/** The keys under which the rows of each table in `@idumb/enforcement` keep the examples that only tests read. */
const EXAMPLE_KEYS: [folder: RegExp, keys: string][] = [
  [/enforcement[\\/]src[\\/]shell[\\/]table[\\/]/, "reads|writes|checks|unknown"],
  [/enforcement[\\/]src[\\/]safety[\\/]tools[\\/]table[\\/]/, "stops|passes"],
  [/enforcement[\\/]src[\\/]safety[\\/]git[\\/]table[\\/]/, "loses|harmless"],
];

const STRING = String.raw`"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'`;
/** A list or a map of plain strings. One that holds anything else stays in the bundle, which does no harm. */
const ONLY_STRINGS = String.raw`[[{](?:${STRING}|[\s,:])*[\]}]`;

export const tablesWithoutExamples: Plugin = {
  name: "tables-without-examples",
  setup(build) {
    for (const [filter, keys] of EXAMPLE_KEYS) {
      const examples = new RegExp(String.raw`(?<=[{,]\s+)(?:${keys}): ${ONLY_STRINGS},?`, "g");

      build.onLoad({ filter }, async ({ path }) => {
        const source = await readFile(path, "utf8");
        return { contents: source.replace(examples, ""), loader: "ts" };
      });
    }
  },
};
