// A child process for the board's tests: `worker add <root>`, or `worker <step to die at> <root>`.
import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { Workspace } from "@idumb/core";
import { TaskBoard } from "../index.js";

const [job = "", root = ""] = process.argv.slice(2);
const board = new TaskBoard(new Workspace(root));
let step = 0;

function countSteps(target: object, names: string[]): void {
  const methods = target as Record<string, (...args: unknown[]) => unknown>;
  for (const name of names) {
    const original = methods[name];
    methods[name] = (...args) => {
      if (++step === Number(job)) process.kill(process.pid, "SIGKILL");
      return original?.(...args);
    };
  }
}

if (job === "add") {
  for (let count = 0; count < 5; count++) await board.add({ title: "Parallel" });
} else {
  countSteps(fs, ["renameSync"]);
  countSteps(fs.promises, ["open", "rename", "rm", "unlink", "writeFile"]);
  syncBuiltinESMExports();
  await board.change(1, { by: "agent", status: "completed" });
}
