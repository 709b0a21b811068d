import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { promisify } from "node:util";

type Pid = number | undefined;

export async function residentMbOf(pid: Pid): Promise<number> {
  return Number(await fieldOf(pid, /^VmRSS:\s*(\d+)/m, "rss")) / 1024;
}

/** Whether the process's main thread has work, as opposed to waiting for a timer, the disk or another program. */
export async function isWorking(pid: Pid): Promise<boolean> {
  return (await fieldOf(pid, /^State:\s*(\w)/m, "state")).startsWith("R");
}

async function fieldOf(pid: Pid, inProc: RegExp, inPs: string): Promise<string> {
  const status = `/proc/${pid}/status`;
  const field = existsSync(status)
    ? inProc.exec(await readFile(status, "utf8"))?.[1]
    : (await promisify(execFile)("ps", ["-o", `${inPs}=`, "-p", String(pid)])).stdout;
  if (!field) throw new Error(`Process ${pid} has no ${inPs}. It may have ended.`);
  return field.trim();
}
