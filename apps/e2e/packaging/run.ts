import { execFile } from "node:child_process";
import { promisify } from "node:util";

/** What a package manager tells its scripts about itself. npm would take pnpm's user agent for its own. */
const SCRIPT_VARIABLE =
  /^(npm_(config_(user_agent|local_prefix|package|call)|package_.*|lifecycle_.*|command|execpath)|NODE_PATH)$/i;

const env = {
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !SCRIPT_VARIABLE.test(name))),
  TURBO_TELEMETRY_DISABLED: "1",
  npm_config_audit: "false",
  npm_config_fund: "false",
  npm_config_update_notifier: "false",
};

/** Resolves to stdout. A failure rejects with all that the program printed. */
export async function run(cwd: string, program: string, ...args: string[]): Promise<string> {
  const { stdout } = await promisify(execFile)(program, args, { cwd, env, maxBuffer: 2 ** 26 }).catch((error) => {
    throw new Error(`${error.message}\n${error.stdout}`);
  });
  return stdout;
}
