import { RULES } from "../../shell/table/index.js";
import { list } from "../../shell/text.js";
import type { Invocation } from "./invocation.js";
import { type Harm, isRehearsal } from "./tool.js";

const setOf = (words: string): ReadonlySet<string> => new Set(list(words));

const DESTROYING_VERBS = setOf(
  "delete del destroy purge drop wipe erase truncate nuke terminate obliterate expunge rm rb deleteall dropall flushall",
);
/** These as often tidy up or change a setting, so they count only beside a word for stored data. */
const AMBIGUOUS_VERBS = setOf("remove reset prune clear flush empty forget expire");
const STORED_DATA =
  setOf(`db database data table bucket object queue topic stream snapshot backup volume secret vault index
  indices collection cluster namespace pool dataset tenant server instance`);

/** What follows one of these is its argument, and no subcommand. */
const OTHER_VERBS = setOf(`help list ls get show describe view search find grep query run exec test check lint build add
  create new generate gen g make init install set put write read send say print echo explain docs doc man info log logs plan
  preview diff status start open edit rename commit watch bench completion enable disable`);
/** Things that are fetched or made again, or that are only settings. */
const REPLACEABLE =
  setOf(`cache plugin extension package pkg dep dependency module toolchain component target sdk runtime
  version env venv environment image alias config context profile hook remote tmp temp artifact session completion mcp`);

/** Programs whose verbs are about installed software, local settings or text, and those whose operands are free text. */
const HARMLESS_PROGRAMS = setOf(`
  aptitude nala pacman yay paru zypper port snap flatpak pkg opkg emerge nix nix-env guix choco scoop winget mas
  mamba micromamba pixi rye hatch rustup fnm volta n rvm sdk mise tfenv goenv luarocks cpan cpanm opam cabal stack vcpkg conan
  spack pear pecl bower corepack tlmgr ollama pm2 bazel bazelisk buck2 meson scons sbt lein ant mage task invoke grunt gulp
  ccache sccache pre-commit lefthook husky ng nest hugo jekyll cordova ionic expo xcodebuild xcrun xcode-select adb watchman
  tmux screen zellij defaults launchctl direnv zoxide nmcli ufw iptables nft route brctl tc update-alternatives update-rc.d
  ag ack fzf tldr info apropos whatis cheat say cowsay figlet logger notify-send espeak xdotool open code vi vim nvim nano
  emacs claude codex gemini aider opencode llm idumb todo lua rscript julia shx dasel hyperfine systemd-run fastlane gt awslocal`);

/** No more words than these lead up to a verb: `vault kv metadata delete`. */
const MAX_SUBCOMMAND_WORDS = 4;

/** `deleteTopics`, `delete-topic` and `topics:delete` all hold the words `delete` and `topic`. */
function partsOf(word: string): string[] {
  const parts = word.split(/[-_:]|(?<=[a-z])(?=[A-Z])/);
  return parts.map((part) => part.toLowerCase().replace(/(?<=\w\w[^su])s$/, ""));
}

/** The leading operands that could be subcommands: plain words that are no option's value. */
function subcommandWords({ operands }: Invocation): string[] {
  const texts = operands.filter(({ mayBeValue }) => !mayBeValue).map(({ text }) => text);
  const leading = texts.slice(0, MAX_SUBCOMMAND_WORDS);
  const end = leading.findIndex((text) => !/^[a-z][\w:-]{0,60}$/.test(text));

  return end < 0 ? leading : leading.slice(0, end);
}

function isKnownOtherwise(program: string): boolean {
  return RULES.has(program) || HARMLESS_PROGRAMS.has(program.toLowerCase()) || program.startsWith("git-");
}

function namesOnlyTemporaryPaths({ args, isTemporary }: Invocation): boolean {
  const paths = args.filter((arg) => arg.includes("/"));
  return paths.length > 0 && paths.every((path) => /^[/$]/.test(path) && isTemporary(path));
}

/** The rule for programs that no table knows: a subcommand that is a destroying verb. */
export function harmOfUnknownProgram(invocation: Invocation): Harm | undefined {
  if (isKnownOtherwise(invocation.program)) return undefined;

  const words = subcommandWords(invocation);
  const isVerb = (part: string): boolean => DESTROYING_VERBS.has(part) || AMBIGUOUS_VERBS.has(part);
  const at = words.findIndex((word) => partsOf(word).some(isVerb));
  if (at < 0 || isRehearsal(invocation) || namesOnlyTemporaryPaths(invocation)) return undefined;

  const subcommand = words.slice(0, at + 1);
  const parts = subcommand.flatMap(partsOf);
  if (parts.slice(0, parts.findIndex(isVerb)).some((part) => OTHER_VERBS.has(part))) return undefined;

  const next = words[at + 1] ?? "";
  const subjects = [...parts, next.replace(/s$/, "")];
  if (subjects.some((part) => REPLACEABLE.has(part)) || next === "help") return undefined;

  // A project's own program is most often being tried out, so its verb alone is not enough.
  const isVerbEnough = !invocation.isByPath && parts.some((part) => DESTROYING_VERBS.has(part));
  const namesData = [...subjects, ...partsOf(invocation.program.replace(/\.\w+$/, ""))].some((part) =>
    STORED_DATA.has(part),
  );
  if (!isVerbEnough && !namesData) return undefined;

  return {
    what: `looks as if it destroys data: iDumb does not know the program, and its subcommand is "${subcommand.join(" ")}"`,
    instead: "List what it would affect, or use its dry run if it has one.",
  };
}
