import { resolve } from "node:path";
import type { ProjectFiles } from "../indirection/launch.js";
import type { GitRun } from "../indirection/reached.js";
import { type Arguments, readArguments } from "../safety/git/arguments.js";
import { Repository } from "../safety/git/repository.js";
import { options } from "../shell/rule.js";
import { GIT_VALUED } from "../shell/table/git.js";
import { CUT_BODY, fillUnseen, isUnseen, shown } from "../shell/text.js";

const COMMIT = `m|message= F|file= C|reuse-message= c|reedit-message= t|template= fixup= squash= author= date= cleanup=
  trailer= pathspec-from-file= S|gpg-sign? u|untracked-files? amend no-edit dry-run short porcelain long`;
const MERGE = "m|message= F|file= s|strategy= X|strategy-option= S|gpg-sign? squash no-commit";
/** The subjects that git writes itself. */
const GITS_OWN =
  /^(Merge (branch|branches|remote-tracking|tag|commit|pull request) |(Revert|Reapply) "|(fixup|squash|amend)! )/;

/** `unknown` is for a message that the line does not spell out, or leaves to an editor. */
export type Subject = { kind: "given"; text: string } | { kind: "unknown" };

/** The subject of the commit that git would make. Undefined if it makes none, or keeps or writes the message itself. */
export async function subjectOf(run: GitRun, files: ProjectFiles): Promise<Subject | undefined> {
  const global = options(run.args, GIT_VALUED, true);
  const [subcommand, ...rest] = global.operands;
  if (subcommand !== "commit" && subcommand !== "merge") return undefined;

  const cwd = resolve(run.cwd ?? files.root, ...global.values("-C").map(shown));
  const args = readArguments(rest, subcommand === "commit" ? COMMIT : MERGE);
  if (!files.holds(cwd) || args.has("help", "dry-run", "short", "porcelain", "long", "fixup", "squash"))
    return undefined;

  const repository = new Repository(cwd);
  const isMerging = async (): Promise<boolean> => subcommand === "merge" || repository.hasState("MERGE_HEAD");

  if (!args.has("message", "file", "reuse-message")) {
    const keepsMessage = args.has("no-edit") && !args.has("reedit-message");
    if (keepsMessage || (await isMerging()) || (await repository.hasState("REVERT_HEAD", "CHERRY_PICK_HEAD")))
      return undefined;
    if (!args.has("no-edit")) return { kind: "unknown" };
  }
  if (args.has("amend") && /^(HEAD|@)$/.test(args.values("reuse-message").at(-1) ?? "")) return undefined;

  const text = firstLineOf(await messageOf(args, run, repository, files));
  if (text === undefined) return { kind: "unknown" };

  const isGitsOwn = GITS_OWN.test(text) || (/^merge\b/i.test(text) && (await isMerging()));
  return isGitsOwn ? undefined : { kind: "given", text };
}

async function messageOf(
  { has, values }: Arguments,
  { input }: GitRun,
  repository: Repository,
  files: ProjectFiles,
): Promise<string | undefined> {
  if (has("message")) return values("message").join("\n\n");

  const file = values("file").at(-1);
  if (file === "-" || file === "/dev/stdin") return input;
  if (file !== undefined) return isUnseen(file) ? undefined : files.read(resolve(repository.cwd, shown(file)));

  const commit = await repository.resolve(
    shown([...values("reuse-message"), ...values("reedit-message")].at(-1) ?? ""),
  );
  return commit && repository.line(["log", "-1", "--no-show-signature", "--format=%B", commit]);
}

/** What is not known in the body does not matter. */
function firstLineOf(message: string | undefined): string | undefined {
  const lines = fillUnseen(message ?? "", CUT_BODY).split("\n");
  const first = lines.find((line) => line.trim() !== "");

  return first === undefined || isUnseen(first) ? undefined : shown(first).trimEnd();
}
