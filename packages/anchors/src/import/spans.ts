/** Tells what a code span is: a command, a path or a piece of code. */

import { anyOf } from "./sentences.js";

const PROGRAMS = new Set(
  `npm npx pnpm pnpx yarn bun bunx deno node tsc tsx ts-node jest vitest mocha eslint prettier biome playwright cypress
  turbo nx lerna vite next webpack prisma drizzle-kit supabase wrangler vercel netlify firebase expo eas ng changeset
  python python3 pip pip3 pipx pipenv poetry uv uvx conda pdm hatch pytest tox nox ruff black mypy pyright flake8 isort
  twine alembic towncrier pre-commit prek cargo rustc rustfmt rustup go gofmt golangci-lint make cmake ninja just task
  mise bazel gradle gradlew mvn dotnet swift xcodebuild pod flutter dart mix bundle rails rake rspec rubocop gem php
  composer phpunit zig lake nix git gh glab jj docker docker-compose podman kubectl helm terraform tofu pulumi cdk
  ansible-playbook aws gcloud az fly heroku psql mysql sudo rm mv cp chmod chown kill pkill killall curl wget ssh scp
  rsync sed awk grep rg find cat cd sleep bash sh brew apt apt-get systemctl oxlint oxfmt tsgo stylelint pylint ty
  shellcheck luacheck swiftlint swiftformat ktlint clang-format gofumpt goimports buf sbt cabal meson ctest phpstan`.split(
    /\s+/,
  ),
);

const EXTENSIONS =
  `[cm]?[jt]sx?|jsonc?|ya?ml|toml|lockb?|mdx?|rst|txt|py|pyi|rs|go|rb|php|java|kt|swift|dart|cs|c|h|cpp|sql|sh
  |css|scss|html|xml|ini|cfg|conf|env|sum|mod|proto|prisma|graphql|snap|pem|key|csv|po|pot|tf|tfstate|tfvars|vue|svelte
  |config|pbxproj|xcodeproj|gradle|properties|nix|db|sqlite|ipynb|svg|png|resolved|plist`.replace(/\s/g, "");
const FILE_NAME = new RegExp(`\\.(?:${EXTENSIONS})(?:\\.?\\*)?$`);
const BARE_NAMES =
  /^(?:node_modules|vendor|dist|build|target|third_party|Makefile|Dockerfile|Gemfile|LICENSE|CODEOWNERS|VERSION)\*?$/;
const PLACEHOLDER = /<[^<>]*>|\{[^{},]*\}|\[[^[\]]*\]|\.\.\.(?<!\/\.\.\.)|…/g;

export function isProgram(word: string): boolean {
  return PROGRAMS.has(word);
}

/** Is it a command wherever it stands? */
export function isCommand(span: string): boolean {
  const [program = "", ...rest] = withoutVariables(span).split(" ");
  if (isProgram(program)) return !/^[=({]/.test(rest[0] ?? "");

  const isScript =
    /^(?:\.\/|(?:scripts?|(?:[\w.]+\/)?bin|tools)\/)[\w./-]*\w$/.test(program) || /^[\w./-]+\.sh$/.test(program);
  if (isScript) return !FILE_NAME.test(program) || /\.(?:sh|py)$/.test(program);

  return /^[a-z][\w-]*$/.test(program) && rest.some((word) => /^--?[a-z]/.test(word));
}

/** Lower-case words that open a statement of some language, or a line of a shell that runs nothing. */
const KEYWORD = new RegExp(
  `^${anyOf(`
    as async await break case catch class const def default do echo elif else enum except export extern fn for from func function
    if impl import in interface is let mod mut new no not private pub public raise return select set skip source static struct
    then throw try type typeof unsafe use var void while with yield`)} `,
);

/** Where a command is expected, a plain word with arguments is one, though its program is not known. */
export function isLikelyCommand(span: string): boolean {
  return isCommand(span) || (/^[a-z][a-z\d-]+(?: [a-z.][\w.:/@-]*)+$/.test(span) && !KEYWORD.test(span));
}

/** Could it be one, after a verb such as "run"? */
export function canBeCommand(span: string): boolean {
  return isCommand(span) || /^[a-z][\w./-]*(?: [\w<.:/=@>-]+)*$/.test(span);
}

export function withoutVariables(command: string): string {
  return command.replace(/^\$ /, "").replace(/^(?:[A-Z_][A-Z\d_]*=\S* +)+/, "");
}

/** A placeholder becomes a wildcard that needs some text. */
export function commandGlob(span: string): string {
  return withoutVariables(span)
    .replace(/ (?:\.\.\.|…|\[[^[\]]*\])$/, "")
    .replace(PLACEHOLDER, "?*")
    .replace(/\s+/g, " ")
    .trim();
}

export function simpleCommands(line: string): string[] {
  return line
    .split(/&&|\|\|?|;/)
    .map(commandGlob)
    .filter(Boolean);
}

/** A line of a shell block, parted from its comment. */
export function shellLine(line: string): { command: string; comment: string } {
  const [command = "", ...comment] = line.replace(/^\$ /, "").split(/ # ?/);
  return { command: command.replace(/\\$/, "").trim(), comment: comment.join(" ") };
}

export function isShell(language: string | undefined): boolean {
  return /^(?:|sh|bash|zsh|shell|console|text|plaintext|fish|powershell)$/.test(language ?? "");
}

export function isPath(span: string): boolean {
  if (!/^[\w.*~/[{][\w.*~/@[\]{},<>$+-]*$/.test(span) || !/[a-z]/i.test(span)) return false;
  if (span.startsWith("../") || /^(?:origin|upstream|process\.env)\b/.test(span)) return false;

  return span.includes("/") || FILE_NAME.test(span) || /^\.[a-z][\w.*-]*$/i.test(span) || BARE_NAMES.test(span);
}

export function pathGlob(span: string): string {
  const glob = span.replace(/<[^<>]*>/g, "*").replace(/^\.\//, "/");

  // People write `.gen.ts` for the files that end so, and `.env` for one file.
  const isEnding = /^\.(?:(?:gen|generated|g|pb|d|min|freezed)\.\w+|lock|snap|pem|key|po|pbxproj)$/.test(glob);
  return isEnding ? `*${glob}` : glob;
}
