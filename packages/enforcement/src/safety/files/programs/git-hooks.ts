// File commands that remove nothing, and yet take git's hooks out of use.

import type { Invocation } from "../../../shell/rehearsal/world.js";
import type { Scene } from "../scene.js";

/** The folder of hooks, or a hook in it. A name with an extension, such as `pre-commit.sample`, never runs. */
const HOOKS = /\/\.git\/hooks(\/[a-z-]+)?$/;
/** A mode that takes away the owner's right to run a file: `-x`, `a-x`, `644`. */
const STOPS_RUNNING = /^((?:[go]*[ua][ugoa]*)?-[rw]*x[rw]*|[0-7]?[0246][0-7]{2})$/;

function isLiveHook(path: string | undefined, scene: Scene): boolean {
  return path !== undefined && HOOKS.test(path) && scene.isInProject(path) && scene.disk.origins(path).length > 0;
}

export function noteHooksSwitchedOff({ args, at }: Invocation, scene: Scene): void {
  // A sweep over all that `find` lists is not aimed at the hooks.
  if (scene.setting.needsListings || !args.some((arg) => STOPS_RUNNING.test(arg))) return;

  const paths = args.flatMap((word) => scene.glob(word, at)).map((word) => scene.path(word, at));
  if (paths.some((path) => isLiveHook(path, scene))) scene.report({ kind: "skips-hooks", how: "chmod" });
}

export function noteHookMovedAway(from: string, to: string, scene: Scene): void {
  if (isLiveHook(from, scene) && !HOOKS.test(to)) scene.report({ kind: "skips-hooks", how: "mv" });
}
