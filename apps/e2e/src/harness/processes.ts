import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { constants, tmpdir } from "node:os";
import { join } from "node:path";

export interface Output {
  code: number | null;
  stdout: string;
  stderr: string;
}

export interface Started {
  child: ChildProcess;
  /** Grows while the program runs. */
  output: Output;
  exited: Promise<Output>;
}

const children = new Set<ChildProcess>();
const folders = new Set<string>();

process.on("exit", () => {
  for (const child of children) child.kill("SIGKILL");
  for (const folder of folders) removeFolder(folder);
});

/** For scripts. Exiting, unlike dying of the signal, ends the programs and removes the folders. */
export function exitOnSignals(): void {
  for (const signal of ["SIGINT", "SIGTERM"] as const)
    process.once(signal, () => process.exit(128 + constants.signals[signal]));
}

/** Starts a program that does not outlive this process. */
export function launch(program: string, args: string[], cwd: string, env: NodeJS.ProcessEnv): Started {
  const child = spawn(program, args, { cwd, env: { ...env, PWD: cwd }, stdio: ["ignore", "pipe", "pipe"] });
  const output: Output = { code: null, stdout: "", stderr: "" };
  children.add(child);
  for (const stream of ["stdout", "stderr"] as const) {
    child[stream].setEncoding("utf8").on("data", (text: string) => {
      output[stream] += text;
    });
  }
  const exited = new Promise<Output>((resolve, reject) => {
    child.on("error", reject);
    child.on("close", (code) => {
      children.delete(child);
      output.code = code;
      resolve(output);
    });
  });
  return { child, output, exited };
}

/** Sends `kill -9`, and waits until the program is gone. */
export async function killProgram({ child }: Started): Promise<void> {
  if (child.kill("SIGKILL")) await once(child, "exit");
}

/** A folder that does not outlive this process. */
export function tempFolder(): string {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "idumb-e2e-")));
  folders.add(folder);
  return folder;
}

export function removeFolder(folder: string): void {
  rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  folders.delete(folder);
}
