import type { World } from "../../shell/rehearsal/world.js";
import { shown } from "../../shell/text.js";
import { programNamed } from "./programs/index.js";
import type { Scene } from "./scene.js";

/** Says what becomes of a variable that the environment lacks. */
export type OnUnset = World["variable"];

/** Lets a rehearsal act on a scene. */
export function worldOf(scene: Scene, onUnset: OnUnset): World {
  return {
    variable: (name) => scene.setting.environment[name] ?? onUnset(name),
    freshName: () => scene.freshName(),
    glob: (word, at) => scene.glob(word, at),
    read: (word, at) => scene.read(word, at),

    redirect({ word, at, appends, isEmpty }) {
      scene.words = [">", shown(word)];
      if (!appends) scene.overwrite(word, at, isEmpty ? "discards" : "replaces");
      else if (!scene.writesToDevice(word, at)) scene.hasUnseenChanges = true;
    },

    fill(word, at, text) {
      const path = scene.opened(word, at);
      if (path !== undefined && scene.disk.origins(path).length === 0) scene.disk.make(path, "file", text);
    },

    run(invocation) {
      scene.words = [invocation.name, ...invocation.args.map(shown)];
      const asksAboutItself = invocation.args.some((arg, index, args) => {
        return /^--(help|version)$/.test(arg) && !args.slice(0, index).includes("--");
      });

      const outcome = asksAboutItself ? undefined : programNamed(invocation.name)?.(invocation, scene);
      if (!outcome && invocation.effect !== "reads") scene.hasUnseenChanges = true;
      return outcome ?? {};
    },
  };
}
