import { lstat, readFile } from "node:fs/promises";
import { join } from "node:path";
import { decodeText, excerpt, Refusal, runGit, type Workspace } from "@idumb/core";

const MAX_FILE_BYTES = 1024 * 1024;

/** Why these files must not be committed unasked: one is a new .env, or has gained a known secret value. */
export async function secretsRefusal(workspace: Workspace, paths: readonly string[]): Promise<Refusal | undefined> {
  const { root, secrets } = workspace;
  if (!secrets.isEnabled) return undefined;

  secrets.mention(paths.map((path) => join(root, path)));
  secrets.look("wide");

  for (const path of paths) {
    if (!(await gainsSecret(workspace, path))) continue;

    const next = "Take the secret out, or add its file to .gitignore. Then commit the files.";
    return new Refusal("SECRET_HIDDEN", `${excerpt(path, 200)} holds a secret, so nothing was committed.`, next);
  }
  return undefined;
}

async function gainsSecret({ root, secrets }: Workspace, path: string): Promise<boolean> {
  const file = join(root, path);
  const stats = await lstat(file).catch(() => undefined);
  if (!stats?.isFile() || stats.size > MAX_FILE_BYTES) return false;

  const names = await secrets.namesIn(decodeText(await readFile(file)));
  const isEnv = secrets.kindOf(file) === "env";
  if (names.length === 0 && !isEnv) return false;

  const committed = await runGit(["cat-file", "blob", `HEAD:./${path}`], { cwd: root, timeoutMs: 10_000 });
  if (committed.code !== 0) return true;

  const before = await secrets.namesIn(committed.stdout);
  return names.some((name) => !before.includes(name));
}
