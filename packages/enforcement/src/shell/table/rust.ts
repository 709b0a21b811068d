import { byFlag, bySubcommand, CHECK, type Entry, READS, rewrites, WRITES, wrapper, writes } from "../rule.js";

const cargo = bySubcommand({
  "test t build b check c clippy bench doc": byFlag({ "--fix --bless": WRITES }, CHECK),
  nextest: (args) => (/^(self|archive)$/.test(args[0] ?? "") ? WRITES : CHECK),
  "audit outdated": (args) => (args.includes("fix") ? WRITES : CHECK),
  fmt: (args) => (args.includes("--check") ? CHECK : writes("rewrites files", { trees: ["."] })),
  "_ tree metadata search version locate-project info pkgid help": READS,
  "add remove install uninstall update new init fix clean publish": WRITES,
});

export const RUST: Entry[] = [
  {
    names: "cargo",
    rule: (args) => cargo(args[0]?.startsWith("+") ? args.slice(1) : args),
    reads: ["cargo tree"],
    checks: ["cargo +nightly test", "cargo fmt -- --check", "INSTA_UPDATE=no cargo test"],
    writes: [
      "cargo fmt",
      "cargo clippy --fix",
      "cargo nextest self update",
      "cargo nextest archive",
      "INSTA_UPDATE=always cargo test",
    ],
  },
  {
    names: "rustfmt",
    rule: byFlag({ "--check": CHECK }, rewrites("--edition --config")),
    checks: ["rustfmt --check a.rs"],
    writes: ["rustfmt a.rs"],
  },
  {
    names: "rustup",
    rule: bySubcommand({
      "show which": READS,
      run: wrapper("", 1),
      "toolchain target component": bySubcommand({ list: READS }, "", WRITES),
      "install update": WRITES,
    }),
    reads: ["rustup show"],
    writes: ["rustup update"],
  },
];
