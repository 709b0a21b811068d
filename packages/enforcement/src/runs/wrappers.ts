// Programs that only start another. The gate takes off those that it trusts; these count for knowing a check alone.

import { options } from "../shell/rule.js";
import { list } from "../shell/text.js";

const MAX_LAYERS = 8;

interface Wrapper {
  /** The options that take a value. */
  valued?: string;
  /** How many operands come before the command, such as the name of a container. */
  skips?: number;
  /** The command follows `--`, when that is there. */
  usesDashes?: boolean;
}

const CONTAINER = `-e --env --env-file -v --volume -w --workdir -u --user -p --publish --name --network --platform --mount
  --entrypoint -m --memory --cpus -l --label --index --pull --add-host -f --file --profile --project-name`;
const PYTHON = "--with --python -p --project --group --extra --package --env-file --from --directory --spec -e -n";

/** By the words that start them. */
const WRAPPERS = byName([
  ["mise exec, mise x, rtx exec, direnv exec, nix develop, nix shell, flox activate", { usesDashes: true, skips: 1 }],
  ["asdf exec, rbenv exec, pyenv exec, nodenv exec, goenv exec, opam exec, bundle exec, composer exec", {}],
  ["nvm exec, rustup run", { skips: 1 }],
  ["fnm exec, volta run", { valued: "--using --node --npm --pnpm --yarn" }],
  ["uv run, uv tool run, uvx, poetry run, pipenv run, pipx run, pdm run, rye run, pixi run", { valued: PYTHON }],
  ["conda run, mamba run, micromamba run", { valued: "-n --name -p --prefix --cwd" }],
  ["npx, pnpx, bunx, bun x, npm exec, pnpm exec, pnpm dlx, yarn exec, yarn dlx", { valued: "-p --package" }],
  ["rtk proxy, rtk err, rtk test, rtk summary, rtk, corepack, xcrun, spring, go tool, lake env, sail, ddev exec", {}],
  ["env, time, nice, cross-env, php", { valued: "-u -n -d" }],
  ["timeout", { valued: "-s -k", skips: 1 }],
  ["dotenv, dotenvx run, doppler run, op run, infisical run, env-cmd", { usesDashes: true, valued: "-e -f" }],
  ["xvfb-run, c8, nyc", { valued: "-s -n -r --reporter --include --exclude" }],
  ["coverage run", { valued: "--source --rcfile --include --omit" }],
  ["docker run, docker exec, podman run, podman exec, compose run, compose exec", { valued: CONTAINER, skips: 1 }],
  ["kubectl exec", { usesDashes: true, skips: 1 }],
]);

function byName(rows: [string, Wrapper][]): Map<string, Wrapper> {
  return new Map(rows.flatMap(([names, wrapper]) => names.split(", ").map((name) => [name, wrapper] as const)));
}

/** The command that these words start in the end, with its program's base name first. */
export function unwrap(written: readonly string[]): string[] {
  let words = normalized(written);

  for (let layer = 0; layer < MAX_LAYERS; layer++) {
    const inner = innerOf(words);
    if (!inner?.length) break;
    words = normalized(inner);
  }
  return words;
}

function normalized(words: readonly string[]): string[] {
  const start = words.findIndex((word) => !/^\w+=/.test(word));
  const [path = "", ...args] = words.slice(Math.max(start, 0));

  const base = path.split(/[\\/]/).at(-1) ?? "";
  const program = base.replace(/(?<=.)@.*|\.(exe|cmd|bat|phar)$/, "").replace(/^(python[\d.]*|py|pypy3?)$/, "python");
  return [program, ...args];
}

function innerOf(words: string[]): string[] | undefined {
  const [program = "", ...args] = words;

  const isCompose = /^(docker|podman)[- ]compose( |$)/.test(words.slice(0, 2).join(" "));
  if (isCompose) {
    const rest = args[0] === "compose" ? args.slice(1) : args;
    return ["compose", ...options(rest, CONTAINER, true).operands];
  }

  if (program === "python") {
    const at = args.indexOf("-m");
    const isOwnOption = options(args.slice(0, at), "-W -X", true).operands.length === 0;
    return at >= 0 && isOwnOption ? args.slice(at + 1) : undefined;
  }

  // A runner that is started by its file, as in `node node_modules/jest/bin/jest.js`.
  if (program === "node") {
    const [script = "", ...rest] = options(args, "-r --require --import", true).operands;
    const name = /node_modules\/(?:.*\/)?([\w-]+)(\.[cm]?js)?$/.exec(script.slice(-200))?.[1];
    return name ? [name, ...rest] : undefined;
  }

  for (const length of [3, 2, 1]) {
    const wrapper = WRAPPERS.get(words.slice(0, length).join(" "));
    if (wrapper) return commandAfter(words.slice(length), wrapper);
  }
  return undefined;
}

function commandAfter(args: string[], { valued = "", skips = 0, usesDashes }: Wrapper): string[] {
  const mark = usesDashes ? args.findIndex((arg) => ["--", "-c", "--command"].includes(arg)) : -1;
  if (mark >= 0) return args.length === mark + 2 ? list(args[mark + 1] ?? "") : args.slice(mark + 1);

  return options(args, list(valued).join(" "), true).operands.slice(skips);
}
