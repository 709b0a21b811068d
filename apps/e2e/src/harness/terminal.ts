import { execFileSync, spawnSync } from "node:child_process";
import { join } from "node:path";
import { NEW_SESSION } from "./director.js";
import type { Project } from "./project.js";
import type { Scripts, Turn } from "./turn.js";
import { until } from "./until.js";

export const hasTmux: boolean = spawnSync("tmux", ["-V"]).status === 0;

/** The real TUI, in a tmux server of its own. The caller closes it. */
export class Terminal {
  private readonly pid: number;
  private turn: Turn | undefined;

  constructor(
    private readonly project: Project,
    columns: number,
    rows: number,
  ) {
    const { driver } = project.host;
    driver.prepareProject(project.root);

    const command = [driver.binary, ...driver.standaloneFlags, project.cwd];
    const size = ["-x", String(columns), "-y", String(rows)];
    // Given more than one word, tmux runs the command without a shell.
    this.pid = Number(this.tmux("new-session", "-d", "-P", "-F", "#{pane_pid}", ...size, ...command));
  }

  get screen(): string {
    return this.tmux("capture-pane", "-p");
  }

  /** Waits until the screen shows something, and returns the screen. */
  shows(pattern: string | RegExp): Promise<string> {
    return this.waitFor(pattern, true);
  }

  hides(pattern: string | RegExp): Promise<string> {
    return this.waitFor(pattern, false);
  }

  /** Keys by tmux's names, such as `Enter` or `C-p`. */
  press(...keys: string[]): void {
    this.tmux("send-keys", ...keys);
  }

  /** Types a line that is not yet on the screen, and presses Enter once it is. */
  async enter(text: string): Promise<void> {
    this.tmux("send-keys", "-l", "--", text);
    await this.shows(text.trim());
    this.press("Enter");
  }

  /** Scripts the model for the messages that follow. */
  script(scripts: Scripts): void {
    if (this.turn) this.turn.finished = true;
    this.turn = this.project.director.begin(NEW_SESSION, "", scripts);
  }

  resize(columns: number, rows: number): void {
    this.tmux("resize-window", "-x", String(columns), "-y", String(rows));
  }

  /** The tmux server ends with its only pane. */
  close(): void {
    try {
      process.kill(this.pid, "SIGKILL");
    } catch {
      // It has already exited.
    }
  }

  private waitFor(pattern: string | RegExp, isWanted: boolean): Promise<string> {
    return until(() => {
      const { screen } = this;
      return (typeof pattern === "string" ? screen.includes(pattern) : pattern.test(screen)) === isWanted && screen;
    }, 90_000).catch(() => {
      throw new Error(`The screen ${isWanted ? "never showed" : "still shows"} ${pattern}:\n${this.screen}`);
    });
  }

  private tmux(...args: string[]): string {
    const { host, cwd } = this.project;
    const server = ["-u", "-f", "/dev/null", "-S", join(host.folder, "tmux")];
    return execFileSync("tmux", [...server, ...args], { cwd, env: host.env, encoding: "utf8", stdio: "pipe" });
  }
}
