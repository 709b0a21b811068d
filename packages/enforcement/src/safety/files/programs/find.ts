import { posix } from "node:path";
import type { Invocation } from "../../../shell/rehearsal/world.js";
import type { Run } from "../../../shell/rule.js";
import { isUnseen, shown, unseen } from "../../../shell/text.js";
import { inside } from "../disk.js";
import { isLeftover } from "../names.js";
import { EVERYTHING, type Program, type Programs, type Scene } from "../scene.js";
import { runsFor } from "./feeders.js";
import { asOutput } from "./filters.js";
import { type Action, FindExpression } from "./find-expression.js";
import { walk } from "./walk.js";

/** Words that stand for all that is found, where the disk is not searched or the search does not tell. */
function search(roots: string[], expression: FindExpression, { at }: Invocation, scene: Scene): string[] | undefined {
  const { choices, minDepth, maxDepth } = expression;

  const takesAll = choices.every(
    ([name, value]) =>
      (name === "-name" && shown(value) === "*") || (name === "-type" && value === "f" && maxDepth > 1),
  );
  const vital = roots.filter((root) => scene.vitalName(scene.path(root, at)));
  if (takesAll && maxDepth > 0 && vital.length > 0) return vital.map((root) => inside(root, EVERYTHING));

  const isWhole = walk(roots, at, scene, (found) => {
    if (found.depth >= minDepth) expression.test(found, true);
    return found.depth < maxDepth && !expression.pruned.delete(found);
  });
  const isOutOfSight = roots.every((root) => scene.isMissingOutside(scene.path(root, at) ?? scene.freshName()));
  if (isWhole && !isOutOfSight) return undefined;

  const names = choices.filter(([name]) => /^-i?name$/.test(name)).map(([, value]) => value);
  const isNegated = choices.some(([name]) => name === "!" || name === "-prune");
  const isHarmless = (names.length > 0 && names.every(isLeftover)) || choices.some(([name]) => name === "-empty");
  if (isHarmless && !isNegated) return [];
  if (isOutOfSight) return roots;

  return roots.map((root) => (isUnseen(root) || isLeftover(root) ? root : unseen(`what find matches in ${root}`)));
}

function runsOf({ name, words, isBatch, found }: Action, items: string[], isExact: boolean): Run[] {
  if (name.endsWith("dir") && isExact) {
    return found.map(({ name: file, path }) => ({
      words: words.map((word) => word.replaceAll("{}", () => `./${file}`)),
      folder: posix.dirname(path),
    }));
  }

  if (!isBatch) return runsFor(words, "{}", items);
  return items.length > 0 ? [{ words: [...words.slice(0, -1), ...items] }] : [];
}

const find: Program = (invocation, scene) => {
  const { args, at, isHeard } = invocation;
  const acts = args.some((arg) => /^-(exec|ok)/.test(arg)) || isHeard;
  if (!args.includes("-delete") && !(acts && scene.setting.needsListings)) return undefined;

  const rest = args.slice(
    Math.max(
      args.findIndex((arg) => !/^-([HLPEx]|O\d)$/.test(arg)),
      0,
    ),
  );
  const start = rest.findIndex((arg) => /^[-(!]/.test(arg));
  const named = start < 0 ? rest : rest.slice(0, start);

  const statsOf = (word: string) => scene.disk.stats(scene.opened(word, at) ?? "");
  const expression = new FindExpression(rest.slice(named.length), scene.disk, statsOf);
  const roots = named.length > 0 ? named : ["."];
  const standIns = search(
    /^-[HL]$/.test(args[0] ?? "") ? roots.map((root) => inside(root, "")) : roots,
    expression,
    invocation,
    scene,
  );

  const runs: Run[] = [];
  let output: string | undefined = "";

  for (const action of expression.actions) {
    const items = standIns ?? action.found.map(({ word }) => word);

    // `-delete` fails on a folder that still holds anything.
    if (action.name === "-delete") for (const item of items) scene.remove(item, at, false);
    else if (/^-print0?$/.test(action.name))
      output = output?.concat(asOutput(items, action.name === "-print" ? "\n" : "\0"));
    else output = undefined;

    if (action.words.length > 0) runs.push(...runsOf(action, items, standIns === undefined));
  }
  return { output, runs };
};

export const FINDERS: Programs = { find };
