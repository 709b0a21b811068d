// Test runners, compilers and linters, by the words that start them.

import { list } from "../shell/text.js";
import { narrows, subcommandOf } from "./arguments.js";
import type { CheckKind, Coverage } from "./types.js";

interface Traits {
  /** With one of these arguments it checks nothing. */
  unless?: string;
  /** It checks only with one of these. */
  needs?: string;
  /** Its own options that pick tests or packages. */
  filters?: string;
  /** Its own options that take a value. */
  valued?: string;
  /** Its own options that take no value, though they do for other programs. */
  switches?: string;
  /** Its operands pick nothing. */
  isWhole?: boolean;
}

const TEST: CheckKind[] = ["test"];
const TYPES: CheckKind[] = ["types"];
const LINT: CheckKind[] = ["lint"];
const BUILD: CheckKind[] = ["build"];
const COMPILE: CheckKind[] = ["types", "build"];
const CARGO: Traits = { filters: "-p -E --lib --bin --doc", valued: "--manifest-path" };

const ROWS: [string, CheckKind[], Traits?][] = [
  // JavaScript
  ["vitest, vitest run, vitest related", TEST, { unless: "watch dev list init bench -w -v" }],
  ["jest", TEST, { unless: "--clearCache -v", valued: "-w" }],
  [
    "mocha, ava, tap, uvu, jasmine, tape",
    TEST,
    { unless: "-w -V init", valued: "-R", filters: "-f", switches: "--bail -c" },
  ],
  ["playwright test, cypress run, karma start, wdio run", TEST, { filters: "--spec", valued: "--browser" }],
  ["bun test, deno test, ng test, react-scripts test, vue-cli-service test:unit", TEST],
  ["node, tsx", TEST, { needs: "--test" }],
  ["tsc, tsgo, vue-tsc", COMPILE, { unless: "-w -v --clean", valued: "-p" }],
  ["svelte-check, astro check, deno check, flow check, tsd, nuxi typecheck", TYPES, { valued: "--tsconfig" }],
  ["eslint, oxlint, stylelint, xo, standard, deno lint, next lint, ng lint", LINT, { unless: "-v" }],
  ["biome check, biome lint, biome ci", LINT],
  [
    "prettier, deno fmt, black, isort, ruff format, cargo fmt, rustfmt, mix format",
    LINT,
    { needs: "--check --check-only" },
  ],
  ["vite build, next build, nuxt build, nuxi build, astro build, ng build, nest build", BUILD, { unless: "-w" }],
  ["react-scripts build, parcel build, bun build, deno compile, rspack build", BUILD, { isWhole: true }],
  ["webpack, rollup, tsup, tsdown, esbuild, unbuild", BUILD, { unless: "serve watch -w -v --serve", isWhole: true }],
  // Python
  ["pytest, py.test, nose2, behave", TEST, { unless: "-V", filters: "-m", valued: "-p" }],
  ["unittest, unittest discover, manage.py test, django-admin test, hatch test", TEST, { valued: "-s -p --settings" }],
  ["mypy, pyright, basedpyright, ty check, pyrefly check, pyre check", TYPES, { valued: "--config-file" }],
  ["ruff check, flake8, pylint, pycodestyle, pyflakes, bandit, manage.py check", LINT, { valued: "--select" }],
  ["pre-commit run, prek run", LINT],
  ["py_compile, compileall, uv build, poetry build, hatch build, pdm build, maturin build", BUILD],
  // Go and Rust
  ["go test, gotestsum, ginkgo", TEST, { unless: "-c -n watch", valued: "-p" }],
  ["go build", COMPILE, { unless: "-n" }],
  ["go vet", ["types", "lint"]],
  ["golangci-lint run, staticcheck, revive", LINT],
  ["cargo test, cargo t, cargo nextest run, cargo llvm-cov, cargo tarpaulin, cross test", TEST, CARGO],
  ["cargo build, cargo b, cargo check, cargo c, cross build", COMPILE, CARGO],
  ["cargo clippy", ["types", "lint"], CARGO],
  // .NET, Ruby and PHP
  ["dotnet test, dotnet vstest", TEST, { unless: "-t", valued: "-v -l" }],
  ["dotnet build, msbuild", COMPILE, { valued: "-v" }],
  ["dotnet format", LINT, { needs: "--verify-no-changes" }],
  ["rspec, rails test, cucumber, phpunit, pest, paratest, behat, artisan test, codecept run", TEST, { filters: "-e" }],
  ["srb tc, steep check, phpstan, phpstan analyse, phpstan analyze, psalm", TYPES, { valued: "-l --level" }],
  ["rubocop, standardrb, phpcs", LINT],
  // C and others
  ["ctest, meson test", TEST, { unless: "-N", filters: "-R -L", valued: "-C --test-dir --preset" }],
  ["cmake", COMPILE, { needs: "--build", unless: "clean install", isWhole: true }],
  [
    "gcc, g++, cc, c++, clang, clang++, javac, kotlinc, rustc, swiftc, ghc, lean",
    COMPILE,
    { unless: "-E -v -V -vV --run", switches: "-c" },
  ],
  ["swift test, mix test, dart test, flutter test, zig test, zig build test, stack test, cabal test", TEST],
  ["lake test, dune test, dune runtest, lein test, rebar3 eunit, gleam test, forge test, busted, prove, bats", TEST],
  ["swift build, mix compile, zig build, stack build, cabal build, lake build, dune build", COMPILE, { unless: "run" }],
  ["meson compile, flutter build, gleam build, forge build, rebar3 compile", COMPILE],
  ["dart analyze, flutter analyze, mix dialyzer", TYPES],
  ["shellcheck, clang-tidy, cppcheck, swiftlint, ktlint, detekt, mix credo, hlint, luacheck", LINT],
  ["terraform validate, tofu validate, helm lint, tflint, hadolint, yamllint, actionlint, buf lint", LINT],
  ["bazel test, bazelisk test, buck2 test, pants test", TEST],
  ["bazel build, bazelisk build, buck2 build", COMPILE],
  ["docker build, podman build, compose build", BUILD, { isWhole: true }],
];

const PROGRAMS = new Map(
  ROWS.flatMap(([names, kinds, traits]) => names.split(", ").map((name) => [name, { kinds, ...traits }] as const)),
);

/** Undefined for a program that is not known, and `none` for a known one that checks nothing with these arguments. */
export function coverageOfProgram([program = "", ...given]: readonly string[]): Coverage | "none" | undefined {
  // `+nightly` picks a toolchain.
  const args = given.filter((arg) => !arg.startsWith("+"));
  const [first, afterFirst] = subcommandOf(args, "-C --manifest-path --config");
  const [second, afterSecond] = subcommandOf(afterFirst);

  const spellings: [string, string[]][] = [
    [`${program} ${first} ${second}`, afterSecond],
    [`${program} ${first}`, afterFirst],
    [program, args],
  ];
  const [name = "", rest = []] = spellings.find(([spelling]) => PROGRAMS.has(spelling)) ?? [];
  const entry = PROGRAMS.get(name);
  if (!entry) return undefined;

  const hasAny = (words: string): boolean => list(words).some((word) => rest.includes(word));
  if (entry.needs && !hasAny(entry.needs)) return undefined;
  if (hasAny(entry.unless ?? "")) return "none";

  const own = rest.filter((arg) => arg !== entry.needs && !list(entry.switches ?? "").includes(arg));
  const isNarrow = !entry.isWhole && narrows(own, entry.filters, entry.valued);

  if (hasAny("--noEmit")) return { kinds: TYPES, isNarrow };
  return { kinds: hasAny("--no-run") ? COMPILE : entry.kinds, isNarrow };
}
