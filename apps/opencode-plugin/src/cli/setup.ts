import { resolve } from "node:path";
import type { Group } from "@idumb/plugin";
import { init } from "../install/index.js";

/** The commands that only the CLI has, since they run before or without the plugin. */
export function setupGroups(packageFolder: string): Group[] {
  const help = "Register iDumb in a project's OpenCode config";
  return [
    {
      name: "init",
      help,
      slash: false,
      commands: [
        {
          name: "init",
          help,
          args: [{ name: "dir", help: "The project's folder. Default: this one", optional: true }],
          run: (input) => init({ dir: resolve(input.text("dir") ?? "."), packageFolder }),
        },
      ],
    },
  ];
}
