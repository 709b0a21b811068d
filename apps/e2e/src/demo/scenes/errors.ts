import { fileURLToPath } from "node:url";
import { lookFor, type Scene } from "../scene.js";

const NAMES = ["triple", "halve", "clamp"];
/** The compiler that builds this repository. */
const TSC = fileURLToPath(new URL("../../../../../node_modules/.bin/tsc", import.meta.url));

export const errors: Scene = {
  name: "errors",
  title: "Thirty build errors have three causes",
  story: [
    "Ten TypeScript files each call three functions that do not exist. With iDumb, the user runs /errors --update.",
  ],

  async play(stage) {
    const source = NAMES.map((name) => `export const ${name}d = ${name}(1);\n`).join("");
    const sources = Object.fromEntries(Array.from({ length: 10 }, (_, index) => [`file${index}.ts`, source]));
    const project = await stage.project({
      files: { ...sources, "tsconfig.json": { compilerOptions: { types: [], noEmit: true } } },
      settings: { errors: { command: `"${TSC}"` } },
    });
    const session = await project.session();
    await session.command("errors", "--update");
    const shown = (await session.notices()).join("\n");
    return [
      lookFor(
        "Are the errors grouped, with no model call?",
        project.requests.length === 0 ? shown : "",
        "30 errors and 0 warnings in 3 groups",
      ),
      lookFor("Is each cause named?", shown, "(10 errors"),
    ];
  },
};
