// Runs turbo with its telemetry off. A package script cannot set a variable in a way that Windows understands too.
import { spawnSync } from "node:child_process";
import { createRequire } from "node:module";

const turbo = createRequire(import.meta.url).resolve("turbo/bin/turbo");
const args = ["run", "build", "--output-logs=errors-only", ...process.argv.slice(2)];
const env = { ...process.env, TURBO_TELEMETRY_DISABLED: "1" };

const { status } = spawnSync(process.execPath, [turbo, ...args], { stdio: "inherit", env });
process.exitCode = status ?? 1;
