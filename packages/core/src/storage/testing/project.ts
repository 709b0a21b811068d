import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";
import { onTestFinished } from "vitest";
import { Storage } from "../index.js";

export function scratch(): string {
  const folder = mkdtempSync(join(tmpdir(), "idumb-storage-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** A throwaway project holding `files`. */
export function project(files: Record<string, string | Buffer> = {}) {
  const root = scratch();
  const reports: string[] = [];
  const open = (): Storage => new Storage(root, { onRecovery: (message) => reports.push(message) });
  const path = (name: string): string => join(root, name);
  const put = (name: string, content: string | Buffer): void => {
    mkdirSync(dirname(path(name)), { recursive: true });
    writeFileSync(path(name), content);
  };
  const get = (name: string): string | undefined =>
    existsSync(path(name)) ? readFileSync(path(name), "utf8") : undefined;
  const list = (name: string): string[] => (existsSync(path(name)) ? readdirSync(path(name)).sort() : []);
  for (const [name, content] of Object.entries(files)) put(name, content);
  return { root, reports, storage: open(), open, path, put, get, list };
}

/** Bundles the worker, and returns a function that starts it as a real process. */
export function workers() {
  const outfile = join(scratch(), "worker.mjs");
  const entry = fileURLToPath(new URL("worker.ts", import.meta.url));
  buildSync({
    entryPoints: [entry],
    outfile,
    bundle: true,
    mainFields: ["module", "main"],
    minify: true,
    platform: "node",
    format: "esm",
  });
  return (job: string, root: string, argument: string | number = "") => {
    const child = spawn(process.execPath, [outfile, job, root, String(argument)], {
      stdio: ["ignore", "pipe", "inherit"],
    });
    onTestFinished(() => void child.kill("SIGKILL"));
    let output = "";
    child.stdout.on("data", (chunk) => {
      output += chunk;
    });
    return {
      started: once(child.stdout, "data"),
      ended: once(child, "close").then(([code]) => ({ code, lines: output.split("\n").filter(Boolean) })),
      kill: () => child.kill("SIGKILL"),
    };
  };
}
