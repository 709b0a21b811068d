// A fake host for the engine's tests. Only the model is scripted: files, git and shell commands are real.

import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { onTestFinished, vi } from "vitest";
import { FakeProject, type ProjectOptions } from "./project.js";
import type { FakeSession } from "./session.js";

export { block } from "./model-request.js";
export { BASE_PROMPT, count, prefixBreaks } from "./requests.js";
export { call, delegate, edit, hang, overflow, parallel, returns, shell, write, writesArtifact } from "./script.js";
export { DECLINED } from "./tools.js";

/** Opens a scratch project, which is removed when the test ends. */
export function fakeProject(options: ProjectOptions = {}): FakeProject {
  const home = realpathSync(mkdtempSync(join(tmpdir(), "idumb-")));
  vi.stubEnv("HOME", home);
  vi.stubEnv("XDG_CONFIG_HOME", join(home, ".config"));
  vi.stubEnv("npm_config_update_notifier", "false");

  const project = new FakeProject(home, options);
  onTestFinished(async () => {
    vi.useRealTimers();
    for (const session of project.sessions.values()) session.escape();
    await project.engine.close();

    vi.restoreAllMocks();
    vi.unstubAllEnvs();
    rmSync(home, { recursive: true, force: true, maxRetries: 3 });
  });
  return project;
}

export function fakeSession(options: ProjectOptions = {}): Promise<FakeSession<FakeProject>> {
  return fakeProject(options).session();
}

/** Stops the clock by which delegations are timed. Gives a function that moves it on by some seconds. */
export function fakeClock(): (seconds: number) => void {
  vi.useFakeTimers({ toFake: ["Date", "setInterval", "clearInterval"] });

  return (seconds) => void vi.advanceTimersByTime(seconds * 1000);
}

/** Waits in real time. Unlike `vi.waitFor`, it leaves a fake clock where it is. */
export async function until(isMet: () => unknown): Promise<void> {
  const deadline = performance.now() + 30_000;

  while (!(await isMet())) {
    if (performance.now() > deadline) throw new Error(`This never came true: ${isMet}`);
    await sleep(5);
  }
}

/** The results of `make` for 1 to `length`, flattened. */
export function times<T>(length: number, make: (n: number) => T | T[]): T[] {
  return Array.from({ length }, (_, index) => make(index + 1)).flat() as T[];
}

/** The code of each refusal that names a next step, and "ran" for any other result. */
export function codesOf(results: readonly string[]): string[] {
  return results.map((result) => /^([A-Z_]{6,}): .*\nNext: \S/.exec(result)?.[1] ?? "ran");
}
