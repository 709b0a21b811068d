import type { Config } from "../types.js";

type Servers = Record<string, { command?: string[]; extensions?: string[]; disabled?: boolean }>;

const BUILT_IN = (
  "deno,typescript,vue,eslint,oxlint,biome,gopls,ruby-lsp,ty,pyright,elixir-ls,zls,csharp,razor,fsharp," +
  "sourcekit-lsp,rust,clangd,svelte,astro,jdtls,kotlin-ls,yaml-ls,lua-ls,php intelephense,prisma,dart,ocaml-lsp," +
  "bash,terraform,texlab,dockerfile,gleam,clojure-lsp,nixd,tinymist,haskell-language-server,julials"
).split(",");

/**
 * Adds `lake serve`, unless the user has decided about Lean's server. An unset `lsp` means that all servers are off,
 * while any object turns on the built-in ones, which download programs, so those are then disabled one by one.
 */
export function registerLeanServer(config: Config): void {
  if (config.lsp === false) return;
  const servers = serversOf(config.lsp);
  if ("lean" in servers || Object.values(servers).some(({ extensions }) => extensions?.includes(".lean"))) return;
  config.lsp = { ...servers, lean: { command: ["lake", "serve"], extensions: [".lean"] } };
}

function serversOf(lsp: unknown): Servers {
  if (lsp === true) return {};
  return (lsp as Servers | undefined) ?? Object.fromEntries(BUILT_IN.map((id) => [id, { disabled: true }]));
}
