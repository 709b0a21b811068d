import { parseArgs } from "node:util";

const PARTS = ["host", "memory", "hooks", "heap"];

export const USAGE = `Usage: pnpm bench [--rounds n] [--only ${PARTS.join("|")}] [--sessions n] [--profile]`;

export interface Options {
  rounds: number;
  sessions: number;
  parts: string[];
  profile: boolean;
}

export function readOptions(args: string[]): Options {
  const { values } = parseArgs({
    args: args.filter((arg) => arg !== "--"),
    options: {
      // A multiple of three gives each of the host's runs each place in the order equally often.
      rounds: { type: "string", default: "6" },
      sessions: { type: "string", default: "10000" },
      only: { type: "string" },
      profile: { type: "boolean", default: false },
    },
  });
  const { only, profile } = values;
  if (only !== undefined && !PARTS.includes(only)) throw new Error(`--only takes ${PARTS.join(", ")}, not "${only}".`);
  return {
    rounds: wholeNumber("--rounds", values.rounds, 1),
    sessions: wholeNumber("--sessions", values.sessions, 10),
    parts: only ? [only] : PARTS,
    profile,
  };
}

function wholeNumber(option: string, text: string, least: number): number {
  if (/^\d+$/.test(text) && Number(text) >= least) return Number(text);
  throw new Error(`${option} takes a whole number from ${least} up, not "${text}".`);
}
