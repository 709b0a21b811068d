import { posix } from "node:path";
import { options } from "../../../shell/rule.js";
import { enter } from "../../../shell/scope.js";
import { isUnseen, list, shown } from "../../../shell/text.js";
import { inside } from "../disk.js";
import type { Program, Programs } from "../scene.js";
import { fillPlaceholders, hasPlaceholder, runsFor } from "./feeders.js";
import { asOutput } from "./filters.js";
import { toRegExp } from "./patterns.js";
import { filesUnder } from "./walk.js";

const ls: Program = ({ args, at, isHeard }, scene) => {
  const { disk } = scene;
  const { operands, has } = options(args, "-I --ignore");
  if (!isHeard || !scene.setting.needsListings || has("-l -R -s -i -S")) return undefined;

  const showsHidden = has("-a -A --all --almost-all");
  const opensFolders = !has("-d");
  const entries: { word: string; path: string }[] = [];

  for (const word of (operands.length > 0 ? operands : ["."]).flatMap((operand) => scene.glob(operand, at))) {
    const path = scene.opened(word, at);
    if (path === undefined) return undefined;

    if (opensFolders && disk.isFolder(path)) {
      const names = [...disk.list(path).keys()].filter((name) => showsHidden || !name.startsWith("."));
      for (const name of names.sort()) entries.push({ word: name, path: inside(path, name) });
    } else if (disk.kind(path)) {
      entries.push({ word, path });
    }
  }

  if (has("-t")) {
    const times = new Map(entries.map(({ path }) => [path, disk.stats(path)?.mtimeMs ?? Date.now()]));
    entries.sort((a, b) => (times.get(b.path) ?? 0) - (times.get(a.path) ?? 0));
  }
  if (has("-r")) entries.reverse();

  const marksFolders = has("-p -F");
  return {
    output: asOutput(entries.map(({ word, path }) => (marksFolders && disk.isFolder(path) ? `${word}/` : word))),
  };
};

const fd: Program = ({ args, at, isHeard }, scene) => {
  const split = args.findIndex((arg) => /^(-[HIiuasFgLp]*[xX]|--exec(-batch)?)$/.test(arg));
  if (!scene.setting.needsListings || (split < 0 && !isHeard)) return undefined;

  const own = split < 0 ? args : args.slice(0, split + 1);
  const { operands, has, values } = options(
    own,
    "-e --extension -t --type -E --exclude -d --max-depth -S --size --changed-within --changed-before",
  );
  const [text = "", ...roots] = operands;

  const isGlob = has("-g --glob");
  const found = filesUnder(roots, at, scene, {
    names: isGlob && text ? [text] : values("-e --extension").map((extension) => `*.${extension.replace(/^\./, "")}`),
    skipped: [...values("-E --exclude"), ...(has("-H --hidden -u --unrestricted") ? [] : [".*"])],
    maxDepth: Number(values("-d --max-depth")[0] ?? Infinity),
  });
  if (!found) return undefined;

  const pattern = isGlob || has("-p --full-path") ? undefined : toRegExp(text, has("-F") ? "fixed" : "extended", "i");
  const kinds = values("-t --type").map((type) => ({ f: "file", d: "folder", l: "link" })[type.charAt(0)]);
  const isOfKind = (kind: string): boolean => kinds.length === 0 || kinds.some((one) => (one ?? kind) === kind);

  const matching = found.filter(
    ({ name, kind, depth }) => depth > 0 && isOfKind(kind) && pattern?.test(name) !== false,
  );
  const items = matching.map(({ word }) => word);
  if (split < 0) return { output: asOutput(items, has("-0 --print0") ? "\0" : "\n") };

  const words = args.slice(split + 1).filter((word) => word !== ";");
  if (!words.some(hasPlaceholder)) return { runs: runsFor([...words, "{}"], "{}", items) };
  return { runs: items.map((item) => ({ words: words.map((word) => fillPlaceholders(word, item)) })) };
};

/** For each way in which git lists names, the flags that are passed on. With any other, the output is not known. */
const GIT_LISTINGS = new Map([
  [
    "ls-files",
    /^(-[zomdcik]+|--(others|modified|deleted|cached|ignored|exclude-standard|directory|no-empty-directory|full-name|exclude=.*))$/,
  ],
  ["diff", /^(-z|--(name-only|cached|staged|relative|diff-filter=\w+))$/],
  ["status", /^(-[sz]+|-u(all|no|normal)?|--(short|porcelain|ignored|untracked-files=\w+))$/],
  ["rev-parse", /^--(show-toplevel|show-cdup|git-dir|absolute-git-dir|git-common-dir)$/],
  ["grep", /^(-[lLziwEF]+|--(name-only|files-with-matches|untracked))$/],
]);
const PRINTS_NAMES = list("--name-only --files-with-matches -l -L");

const git: Program = ({ args, at, isHeard }, scene) => {
  const { operands, values } = options(args, "-C -c", true);
  const [subcommand = "", ...rest] = operands;
  const allowed = GIT_LISTINGS.get(subcommand);
  if (!allowed || !isHeard || !scene.setting.needsListings || args.some(isUnseen)) return undefined;

  const cwd = enter(values("-C")[0] ?? ".", at);
  const isListing = !/^(diff|grep)$/.test(subcommand) || rest.some((arg) => PRINTS_NAMES.includes(arg));
  const isPlain = rest.every((arg) => !arg.startsWith("-") || arg === "--" || allowed.test(arg));
  if (cwd === undefined || !isListing || !isPlain) return undefined;

  const question = [subcommand, ...rest.flatMap((word) => scene.glob(word, at)).map(shown)];
  const output = scene.setting.questions.ask({ program: "git", args: question, cwd: posix.normalize(cwd) });
  return { output };
};

export const LISTERS: Programs = { "fd fdfind": fd, git, ls };
