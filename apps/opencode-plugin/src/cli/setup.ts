import { resolve } from "node:path";
import { IdumbError } from "@idumb/core";
import type { Command, Group, Input } from "@idumb/engine";
import { doctor } from "../doctor/index.js";
import { init } from "../install/index.js";
import type { Target } from "../install/places.js";
import { uninstall } from "../install/uninstall.js";
import { withImportOffer } from "./import-offer.js";

const DIR = { name: "dir", help: "The project's folder. Default: this one", optional: true };
const GLOBAL = { name: "global", help: "Use your own OpenCode config, which applies to every project" };
const SHARED = { name: "shared", help: "Make a set-up to commit, so that every clone has iDumb" };

/** The commands that only the CLI has, since they run before or without the plugin. */
export function setupGroups(packageFolder: string): Group[] {
  const commands: Command[] = [
    {
      name: "init",
      help: "Set iDumb up in a project, for you alone, or upgrade it",
      args: [DIR],
      options: [SHARED, GLOBAL],
      async run(input, context) {
        const target = targetOf(input, packageFolder);
        const result = await init({ ...target, isShared: input.has("shared") });

        return target.isGlobal ? result : withImportOffer(result, target.dir, context);
      },
    },
    {
      name: "uninstall",
      help: "Take iDumb out of OpenCode's config, and keep your data",
      args: [DIR],
      options: [GLOBAL],
      run: (input) => uninstall(targetOf(input, packageFolder)),
    },
    {
      name: "doctor",
      help: "Check the installation, and say how to fix it",
      run: (_, context) => doctor(context, packageFolder),
    },
  ];
  return commands.map((command) => ({ name: command.name, help: command.help, slash: false, commands: [command] }));
}

function targetOf(input: Input, packageFolder: string): Target {
  const isGlobal = input.has("global");
  if (isGlobal && input.has("dir")) throw new IdumbError("usage", "Give a folder or --global, not both.");
  if (isGlobal && input.has("shared")) throw new IdumbError("usage", "Give --shared or --global, not both.");

  return { dir: resolve(input.text("dir") ?? "."), packageFolder, isGlobal };
}
