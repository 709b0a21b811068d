import { posix } from "node:path";
import type { Step } from "../../shell/index.js";
import { options } from "../../shell/rule.js";
import { GIT_VALUED } from "../../shell/table/git.js";
import { isScratchPath } from "./disposable.js";
import type { Invocation } from "./invocation.js";
import { type Harm, harmOf, type Site, type Tool } from "./tool.js";

const LOOK_FIRST = "List the files first, or move them aside.";
const STASH_FIRST = "Run git status there first, and stash what it shows.";

const VALUABLE_FILE = /^\/etc\/|(^|\/)(\.ssh\/|\.env(\.(local|prod\w*))?$|\.(bashrc|zshrc|profile)$)|\.(db|sqlite3?)$/;

const discards = { what: "discards uncommitted work", instead: STASH_FIRST };

/** The repository cannot be asked what would be lost, so these go by their spelling. */
const GIT: Tool = {
  names: "git",
  valued: GIT_VALUED,
  dangers: [
    { commands: ["reset"], flags: "--hard", ...discards },
    { commands: ["clean"], unless: "-n", ...discards },
    { commands: ["checkout|switch"], flags: "-f --force --discard-changes", ...discards },
    { commands: ["checkout"], when: ({ args }) => args.includes("--") || args.includes("."), ...discards },
    { commands: ["restore"], when: ({ has }) => has("-W --worktree") || !has("-S --staged"), ...discards },
    { commands: ["stash drop|clear", "reflog expire"], what: "drops stashed or unreachable work" },
    { commands: ["branch"], flags: "-D", what: "deletes a branch that may not be merged" },
    {
      commands: ["push"],
      unless: "-n",
      when: ({ has, args }) =>
        has("-f --force --force-with-lease -d --delete --mirror") || args.some((arg) => /^[+:]./.test(arg)),
      what: "rewrites or deletes a remote branch",
    },
  ],
  stops: [],
  passes: [],
};

/** What `find` searches for: each of its folders, with the name that it tests for. */
function searchedBy(args: string[]): string[] {
  const firstTest = args.findIndex((arg) => /^[-(!]/.test(arg));
  const folders = firstTest < 0 ? args : args.slice(0, firstTest);
  const name = args.includes("-o") ? undefined : options(args, "-name").values("-name")[0];

  return (folders.length > 0 ? folders : ["."]).map((folder) => posix.join(folder, name ?? ""));
}

/** The paths that a step removes or empties, as written. */
function removedBy({ program, args }: Invocation, line: Step[]): string[] {
  if (program === "find" && args.includes("-delete")) return searchedBy(args);
  if (program === "rsync" && args.some((arg) => arg.startsWith("--del"))) return options(args).operands.slice(-1);
  if (!/^(rm|unlink|shred|rimraf|truncate)$/.test(program)) return [];

  // `{}` stands for what `find` or `xargs` fills in.
  const search = line.find(({ words }) => words[0] === "find")?.words.slice(1);
  return options(args, "-s --size -n").operands.flatMap((path) =>
    path === "{}" && search ? searchedBy(search) : path,
  );
}

function overwritesDisk({ program, args }: Invocation): boolean {
  const isDisk = (path: string): boolean => /^\/dev\/(sd|hd|vd|xvd|nvme|mmcblk|disk|md|mapper)/.test(path);

  if (program === "dd") return args.some((arg) => arg.startsWith("of=") && isDisk(arg.slice(3)));
  return /^(mkfs(\.\w+)?|wipefs|blkdiscard)$/.test(program) && args.some(isDisk);
}

/** Most redirections make a new file or a log, so only one that replaces settings, keys or a database counts. */
function replacesValuableFile({ words, spellings, cwd }: Step, { mounts, isRemote }: Site): boolean {
  const written = words.length === 0 ? /^&?>\|? (.+)$/.exec(spellings[0] ?? "")?.[1] : undefined;

  // A local container gets its settings again from its image.
  if (written === undefined || mounts || !isRemote) return false;

  const path = /^[/$`]/.test(written) ? written : posix.join(cwd ?? "", written);
  return VALUABLE_FILE.test(path) && !isScratchPath(path);
}

/** What git or a file command would lose where iDumb can neither look nor keep a copy. */
export function harmElsewhere(invocation: Invocation, step: Step, line: Step[], site: Site): Harm | undefined {
  const { mounts } = site;
  if (mounts?.length === 0) return undefined;
  if (invocation.program === "git") return harmOf(GIT, invocation);
  if (overwritesDisk(invocation)) return { what: "overwrites a disk" };
  if (replacesValuableFile(step, site))
    return {
      what: "may overwrite settings, keys or a database",
      instead: "Append to the file, or write a new one beside it.",
    };

  const overlaps = (path: string, mount: string): boolean =>
    posix.join(path, "/").startsWith(posix.join(mount, "/")) || mount.startsWith(path.replace(/\*$/, ""));
  const matters = (written: string): boolean => {
    const path = /^[/$`]/.test(written) ? written : posix.join(step.cwd ?? "", written);
    return !isScratchPath(path) && (mounts?.some((mount) => overlaps(path, mount)) ?? true);
  };
  return removedBy(invocation, line).some(matters) ? { what: "removes files", instead: LOOK_FIRST } : undefined;
}
