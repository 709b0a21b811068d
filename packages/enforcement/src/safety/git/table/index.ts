import { list } from "../../../shell/text.js";
import type { GitEntry } from "../entry.js";
import { CHECKOUT } from "./checkout.js";
import { FILES } from "./files.js";
import { IRREVERSIBLE } from "./irreversible.js";
import { NESTED } from "./nested.js";
import { REFS } from "./refs.js";
import { RESET } from "./reset.js";

export const ENTRIES: readonly GitEntry[] = [...CHECKOUT, ...RESET, ...FILES, ...REFS, ...NESTED, ...IRREVERSIBLE];

export const ENTRY_BY_SUBCOMMAND: ReadonlyMap<string, GitEntry> = new Map(
  ENTRIES.flatMap((entry) => list(entry.subcommands).map((name) => [name, entry] as const)),
);
