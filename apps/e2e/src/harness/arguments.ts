import { type ParseArgsConfig, parseArgs } from "node:util";
import type { HostVersion } from "./driver.js";

type Values = Record<string, string | undefined>;

/**
 * Reads a script's command line. `--help` prints `usage` and exits with 0. A wrong argument, or an error from `read`,
 * exits with 2. A switch that is given has the value "true".
 */
export function readArguments<T>(
  usage: string,
  config: Pick<ParseArgsConfig, "options" | "allowPositionals">,
  read: (values: Values, operands: string[]) => T,
): T {
  try {
    const { values, positionals } = parseArgs({
      ...config,
      // pnpm passes on the separator.
      args: process.argv.slice(2).filter((arg) => arg !== "--"),
      options: { ...config.options, help: { type: "boolean", short: "h" } },
    });
    if (values.help) {
      console.log(usage);
      process.exit(0);
    }
    return read(Object.fromEntries(Object.entries(values).map(([name, value]) => [name, String(value)])), positionals);
  } catch (error) {
    console.error(`${(error as Error).message}\n${usage}`);
    process.exit(2);
  }
}

export function wholeNumber(option: string, text: string, least: number, most: number): number {
  if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
  throw new Error(`${option} takes a whole number from ${least} to ${most}, not "${text}".`);
}

/** Reads the value of `--opencode`. */
export function hostVersion(text: string): HostVersion {
  if (text === "1") return 1;
  if (text === "2") return 2;
  throw new Error(`--opencode takes 1 or 2, not "${text}".`);
}
