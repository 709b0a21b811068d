import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { bundleFolder } from "../harness/bundle.js";
import type { Host } from "../harness/index.js";
import { BINARY as OPENCODE } from "../harness/opencode1/server.js";
import { launch, type Output } from "../harness/processes.js";
import { type Job, RULE } from "./simulation/job.js";
import { projectFiles } from "./workload.js";

const MAIN = fileURLToPath(new URL("simulation/main.ts", import.meta.url));

export interface Engine {
  name: string;
  run(args: string[], cwd: string): Promise<Output>;
}

export type Scenario = Omit<Job, "entry" | "root"> & { anchors: number; tasks: number };

/** The Bun inside the host's binary, which is what runs the plugin for users, or else Node. */
export async function findEngine({ env, home }: Host): Promise<Engine> {
  const bun: Engine["run"] = (args, cwd) => launch(OPENCODE, args, cwd, { ...env, BUN_BE_BUN: "1" }).exited;
  const { code, stdout } = await bun(["--print", "Bun.version"], home);
  if (code === 0 && /^\d+\.\d+/.test(stdout)) return { name: `the host's Bun ${stdout.trim()}`, run: bun };
  const flags = ["--expose-gc", "--import", import.meta.resolve("tsx")];
  return {
    name: `Node ${process.version}`,
    run: (args, cwd) => launch(process.execPath, [...flags, ...args], cwd, env).exited,
  };
}

/** Drives the bundle's hooks in a child process, in a new project. */
export async function simulate<T>(host: Host, engine: Engine, { anchors, tasks, ...work }: Scenario): Promise<T> {
  const rules = Array.from({ length: anchors - 1 }, (_, at) => ({
    content: `Keep the public interface of service ${at} as it is`,
    priority: "normal",
    ...(at % 10 === 0 && { denyPaths: [`services/${at}/**`], denyCommands: [`deploy service-${at} *`] }),
  }));
  const entries = Array.from(
    { length: tasks - 1 },
    (_, at) => `### ${at + 1}. Review service ${at}\n- **Status**: [NOT STARTED]\n`,
  );
  const project = await host.project({
    files: {
      ...projectFiles(),
      ".idumb/brain/anchors.json": { version: 1, anchors: [RULE, ...rules] },
      "TODO.md": ["# TODO\n", ...entries].join("\n"),
    },
  });
  // The last task goes through the CLI, which writes the index too.
  succeeded(await project.cli("task", "add", "Raise the limits"));
  const job: Job = { ...work, entry: join(bundleFolder(), "dist/index.js"), root: project.root };
  return JSON.parse(succeeded(await engine.run([MAIN, JSON.stringify(job)], project.root)));
}

function succeeded({ code, stdout, stderr }: Output): string {
  if (code !== 0) throw new Error(`The simulation failed (exit ${code}):\n${stderr}${stdout}`);
  return stdout;
}
