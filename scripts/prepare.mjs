// Builds the bundle when npm installs this repository from a git URL. npm cannot read a pnpm workspace, so it
// installs only the root's devDependencies, which include pnpm.
import { execFileSync } from "node:child_process";

const BUNDLE = "@idumb/opencode-plugin";

function pnpm(...args) {
  // With CI set, pnpm replaces npm's node_modules without asking.
  execFileSync("pnpm", args, { stdio: "inherit", env: { ...process.env, CI: "true" } });
}

// pnpm runs this script after every install, the one below included.
// biome-ignore lint/suspicious/noUndeclaredEnvVars: turbo does not run this script.
if (!process.env.npm_config_user_agent?.startsWith("pnpm/")) {
  pnpm("install", "--frozen-lockfile", "--filter", `${BUNDLE}...`, "--filter", "idumb");
  pnpm("--config.verify-deps-before-run=false", "--filter", BUNDLE, "run", "build");
}
