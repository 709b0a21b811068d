// Which programs write which files, for telling an agent's changes from the user's.

interface KnownWriter {
  /** Tried on the program and its arguments, joined by spaces. */
  command: RegExp;
  /** Tried on a file's path. */
  files: RegExp;
}

const named = (names: string): RegExp => new RegExp(`(^|/)(${names.replaceAll(".", "\\.").replaceAll(" ", "|")})$`);
const ending = (extensions: string): RegExp => new RegExp(`\\.(${extensions.replaceAll(" ", "|")})$`);

const SCRIPTS = "js jsx mjs cjs ts tsx mts cts vue svelte astro";

/** Commands whose job is to change a manifest, and to create or change its lockfile. */
export const PACKAGE_MANAGERS: readonly KnownWriter[] = [
  {
    command:
      /^yarn$|^(npm|pnpm|yarn|bun)( \S+)*? (install|i|add|remove|rm|uninstall|update|up|upgrade|dedupe|init|pkg|version|audit)( |$)/,
    files: named(
      "package.json package-lock.json npm-shrinkwrap.json pnpm-lock.yaml pnpm-workspace.yaml yarn.lock bun.lock bun.lockb",
    ),
  },
  { command: /^deno (add|remove|install|outdated)\b/, files: named("deno.json deno.jsonc deno.lock package.json") },
  { command: /^cargo (add|remove|rm|init|new)\b/, files: named("Cargo.toml") },
  { command: /^cargo /, files: named("Cargo.lock") },
  { command: /^go (get|mod|work)\b/, files: named("go.mod go.sum go.work go.work.sum") },
  { command: /^(uv|poetry|pdm) (add|remove|init|version)\b/, files: named("pyproject.toml") },
  { command: /^(uv|poetry|pdm) /, files: named("uv.lock poetry.lock pdm.lock") },
  { command: /^pipenv (install|uninstall|lock|update)\b/, files: named("Pipfile Pipfile.lock") },
  { command: /^bundle($| (install|add|remove|update|lock)\b)/, files: named("Gemfile Gemfile.lock") },
  { command: /^composer (require|remove|install|update)\b/, files: named("composer.json composer.lock") },
  { command: /^lake /, files: named("lake-manifest.json") },
  { command: /^mix deps\./, files: named("mix.lock") },
];

/** Programs that rewrite sources in place, when the shell's classifier says that they write. */
export const FORMATTERS: readonly KnownWriter[] = [
  {
    command: /^(prettier|biome|deno fmt)\b/,
    files: ending(`${SCRIPTS} json jsonc css scss less html md mdx yaml yml`),
  },
  { command: /^(eslint|oxlint|deno lint)\b/, files: ending(SCRIPTS) },
  { command: /^stylelint\b/, files: ending("css scss less") },
  { command: /^(ruff|black|isort)\b/, files: ending("py pyi ipynb") },
  { command: /^(rustfmt|cargo (fmt|fix|clippy))\b/, files: ending("rs") },
  { command: /^(gofmt|goimports|gofumpt|golangci-lint|go (fmt|fix))\b/, files: ending("go") },
  { command: /^clang-format\b/, files: ending("c h cc cpp cxx hpp m mm") },
];

/** They write their operands and nothing else. A sed that keeps a backup does not. */
export const PLAIN_WRITER = /^(tee|touch|mkdir|rmdir|rm|unlink|cp|mv|ln|chmod|truncate|g?sed)( |$)/;
export const KEEPS_BACKUP =
  /^g?sed .*(?<= )(-[a-zA-Z]*i(\S| \.)|--in-place=)|^(cp|mv|ln) .*(?<= )(-[a-zA-Z]*b|--backup)/s;

/** With these, the agent itself says what to write, even if the targets are only worked out as they run. */
export const DIRECT_EDITOR =
  /^(patch|find .* -delete|git (apply|restore|checkout( \S+)? (--|\.))|g?sed|[gmn]?awk|perl|ruby|ed|ex)( |$)/;
