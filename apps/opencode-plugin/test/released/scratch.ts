import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const RELEASED_PROJECT = fileURLToPath(new URL("project", import.meta.url));
const BUILT_CLI = fileURLToPath(new URL("../../dist/cli.js", import.meta.url));

/** A copy of the released project, in a repository and with a home folder of its own. */
export class ScratchProject {
  private readonly folder = realpathSync(mkdtempSync(join(tmpdir(), "idumb-released-")));
  readonly root = join(this.folder, "project");
  private readonly env = { HOME: join(this.folder, "home"), PATH: join(this.folder, "bin") };

  constructor(private readonly cli: string = BUILT_CLI) {
    cpSync(RELEASED_PROJECT, this.root, { recursive: true });
    execFileSync("git", ["init", "--quiet", this.root]);

    // Only git is on the PATH, so `doctor` starts no OpenCode that happens to be installed.
    const git = execFileSync("sh", ["-c", "command -v git"], { encoding: "utf8" }).trim();
    mkdirSync(this.env.PATH);
    symlinkSync(git, join(this.env.PATH, "git"));
  }

  idumb(...args: string[]): { status: number | null; stdout: string; stderr: string } {
    return spawnSync(process.execPath, [this.cli, ...args], { cwd: this.root, env: this.env, encoding: "utf8" });
  }

  remove(): void {
    rmSync(this.folder, { recursive: true });
  }
}
