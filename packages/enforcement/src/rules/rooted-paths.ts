import { type Act, type Call, nameOf, type Place } from "../gate/call.js";
import { pathsFor } from "../shell/index.js";

/** All the operands of these are paths. */
const TAKES_PATHS = /^(rm|git rm|git add) /;

/**
 * Gives each such step again with its paths spelled from the project's root, so that `rm docs/*` holds for `rm ./docs/a` and
 * for `cd docs && rm a`. Paths outside the project stay as they are.
 */
export function rootedSteps({ acts }: Call, globs: readonly string[], place: Place): Act[] {
  return globs.some((glob) => TAKES_PATHS.test(glob)) ? acts.flatMap((act) => withRootedPaths(act, place)) : [];
}

function withRootedPaths(act: Act, place: Place): Act[] {
  const { words, cwd } = act;
  const command = TAKES_PATHS.exec(words.join(" "))?.[1]?.split(" ");
  if (!command || cwd === undefined) return [];

  const { isAbsolute, resolve } = pathsFor(place.root);
  const rooted = words.slice(command.length).map((word) => {
    const name = /^-|[$`]/.test(word) ? word : nameOf(resolve(cwd, word), place);
    return isAbsolute(name) ? word : name;
  });

  const respelled = [...command, ...rooted];
  return [{ ...act, words: respelled, spellings: [...act.spellings, respelled.join(" ")] }];
}
