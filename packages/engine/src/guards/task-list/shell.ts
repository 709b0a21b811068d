import { readFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { decodeText, runGit } from "@idumb/core";
import { type Call, sweeps } from "@idumb/enforcement";
import { TODO_PATH } from "../../actions/tasks/lost.js";
import type { Forecast } from "./edits.js";

type Act = Call["acts"][number];

const GONE: Forecast = { text: "", isReplaced: true };
const REMOVAL = /^(?:git (?:rm|checkout|restore)|rm|unlink|rimraf|trash|shred|truncate) /;
/** These leave the file as it is, or choose a side of a conflict, which git keeps. */
const INDEX_ONLY = /^git (?!.* (?:-W|--worktree)).* (?:--cached|--staged|-S|--ours|--theirs)(?: |$)/;
/** `>` and `tee`, but not `>>` and `tee -a`. */
const OVERWRITE = /^(?:&?>[|!]? |tee (?!(?:.* )?(?:-[a-z]*a|--append)))/;

/** Cheap, so that ordinary calls cost no look at git. */
export function mayReachTodo(act: Act, root: string): boolean {
  const isNear = act.writes.some(({ name, real }) => TODO_PATH.test(name) || TODO_PATH.test(real));
  return isNear || writes(act, ".opencode/specs/TODO.md") || discards(act, root) !== undefined;
}

export function writes(act: Act, path: string): boolean {
  return act.writes.some(({ name, real, contents }) => {
    const takesFolder = contents !== undefined && path.startsWith(`${real}/`);
    return takesFolder || [name, real].includes(path);
  });
}

/** Undefined when the command leaves the file alone, or its result cannot be foreseen. */
export async function afterShell(
  command: string,
  acts: readonly Act[],
  root: string,
  path: string,
): Promise<Forecast | undefined> {
  // A command that commits first keeps the tasks in git.
  const commitAt = acts.findIndex(({ spellings }) => spellings.some((spelling) => spelling.startsWith("git commit")));

  for (const [position, act] of acts.slice(0, commitAt < 0 ? undefined : commitAt).entries()) {
    const swept = discards(act, root);
    if (swept && (await gitStatesOf(root, path)).some((state) => swept.includes(state))) return GONE;
    if (!writes(act, path) || matches(act, INDEX_ONLY)) continue;

    if (isRewrite(acts, position, path)) return undefined;
    if (matches(act, REMOVAL)) return GONE;
    // The new text is in the command, if anywhere: in a here-document, or as the argument of `printf`.
    if (matches(act, OVERWRITE)) return { text: command.replace(/\\n|['"](?=#)/g, "\n"), isReplaced: true };
    if (matches(act, /^(?:git mv|mv|cp) /)) return afterCopy(act, root, path);
  }
  return undefined;
}

/** Whether the file was read into another, from which it is then written anew: `grep … TODO.md > a && mv a TODO.md`. */
function isRewrite(acts: readonly Act[], position: number, path: string): boolean {
  const earlier = acts.slice(0, position);
  const isRead = earlier.some(({ words }) => words.some((word) => TODO_PATH.test(word)));
  const isSaved = earlier.some((act) => act.writes.length > 0);

  return isRead && isSaved && acts.slice(position).some((act) => writes(act, path) && !matches(act, REMOVAL));
}

function matches({ spellings }: Act, pattern: RegExp): boolean {
  return spellings.some((spelling) => pattern.test(spelling));
}

/** For `cp` and `mv`, of which TODO.md is the source or the target. */
async function afterCopy(act: Act, root: string, path: string): Promise<Forecast | undefined> {
  const [source = "", target = ""] = act.words.filter((word) => !word.startsWith("-")).slice(-2);
  const sourceFile = resolve(act.cwd ?? root, source);

  if (sourceFile === join(root, path)) {
    // iDumb finds the file in either of its two places.
    const staysInSight = /^(?:\.\/)?(?:\.opencode\/specs\/?|\.\/?)?(?:TODO\.md)?$/i.test(target);
    return staysInSight ? undefined : GONE;
  }

  const bytes = await readFile(sourceFile).catch(() => undefined);
  return bytes ? { text: decodeText(bytes), isReplaced: true } : GONE;
}

/** The marks of `git status --porcelain` on the files that a git command discards across the project. */
function discards(act: Act, root: string): string[] | undefined {
  const { words, effect } = act;
  if (effect === "reads" || words.includes("stash") || words.some((word) => /todo\.md$/i.test(word))) return undefined;

  // `sweeps` speaks for a file in `.idumb/`, which `git clean` reaches only with -d, and which a command may spare.
  const others = words.filter(
    (word, at) => ![word, /^(-e|--exclude)$/.test(word) ? words[at + 1] : ""].join().includes(".idumb"),
  );
  if (sweeps({ ...act, words: others }, "modified", root)) return words.includes("reset") ? ["M", "A"] : ["M"];
  if (!sweeps({ ...act, words: [...others, "-d"] }, "untracked", root)) return undefined;

  if (words.some((word) => /^-[a-z]*X/.test(word))) return ["!"];
  return words.some((word) => /^-[a-z]*x/.test(word)) ? ["?", "!"] : ["?"];
}

async function gitStatesOf(root: string, path: string): Promise<string[]> {
  const args = ["status", "--porcelain", "--ignored", "-uall", "--", path];
  const { stdout } = await runGit(args, { cwd: root, timeoutMs: 5000 });

  return [...stdout.slice(0, 2)];
}
