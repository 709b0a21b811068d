import { findRoot, IdumbError, plural, Workspace } from "@idumb/core";
import { type Context, importRules, type Outcome, openProject } from "@idumb/engine";
import { print } from "./print.js";

/** Follows `init` with the rules that the project has written down: a list in a terminal, and otherwise a hint. */
export async function withImportOffer(installed: Outcome, dir: string, cli: Context): Promise<Outcome> {
  const { pick } = cli;
  const workspace = new Workspace(findRoot(dir), { onProblem: cli.workspace.onProblem });
  const context = { ...cli, ...openProject(workspace) };

  const count = await countProposals(context);
  if (count === 0) return installed;

  const hint = `Your instruction files have ${plural(count, "rule")} to review and enforce: /idumb:anchor import`;
  if (!pick) return { ...installed, text: `${installed.text}\n${hint}` };

  print(process.stdout, `${installed.text}\n`, "init");
  const { text, isChanged } = await importRules(context, {});
  return { ...installed, text: isChanged ? text : hint };
}

/** iDumb is installed by now, so a file that cannot be read must not make `init` fail. */
async function countProposals(context: Context): Promise<number> {
  try {
    const { data } = await importRules({ ...context, pick: undefined }, {});
    return data.length;
  } catch (error) {
    if (!(error instanceof IdumbError)) throw error;
    return 0;
  }
}
