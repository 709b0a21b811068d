import { readArguments, wholeNumber } from "../harness/index.js";

const PARTS = ["host", "memory", "hooks", "sampled", "heap"];

const USAGE = `Usage: pnpm bench [--rounds <n>] [--only <part>] [--sessions <n>] [--profile]
  --rounds    Rounds of each measure, default 6. A multiple of three gives each run each place equally often.
  --only      One of ${PARTS.join(", ")}.
  --sessions  Sessions for the heap's row, default 10000.
  --profile   Breaks the hook time down by hook and by tool.`;

export interface Options {
  rounds: number;
  sessions: number;
  parts: string[];
  profile: boolean;
}

export function readOptions(): Options {
  const text = { type: "string" } as const;
  const options = { rounds: text, sessions: text, only: text, profile: { type: "boolean" } } as const;
  return readArguments(USAGE, { options }, ({ rounds = "6", sessions = "10000", only, profile }) => {
    if (only !== undefined && !PARTS.includes(only))
      throw new Error(`--only takes ${PARTS.join(", ")}, not "${only}".`);
    return {
      rounds: wholeNumber("--rounds", rounds, 1, 999),
      sessions: wholeNumber("--sessions", sessions, 10, 1_000_000),
      parts: only ? [only] : PARTS,
      profile: profile !== undefined,
    };
  });
}
