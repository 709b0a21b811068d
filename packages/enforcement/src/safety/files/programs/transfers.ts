import { posix } from "node:path";
import type { Position } from "../../../shell/rehearsal/world.js";
import { options } from "../../../shell/rule.js";
import { isUnseen } from "../../../shell/text.js";
import { inside } from "../disk.js";
import type { Program, Programs, Scene } from "../scene.js";
import { noteHookMovedAway } from "./git-hooks.js";

const VALUED = "-t --target-directory -S --suffix";

type Given = ReturnType<typeof options>;

interface Pair {
  /** Undefined when the source is not known. */
  from: string | undefined;
  to: string;
}

/** Where each source lands, as `cp`, `mv` and `ln` decide it. */
function pairsOf({ operands, has, values }: Given, at: Position, scene: Scene, keepsLink = false): Pair[] {
  const sources = operands.flatMap((word) => scene.glob(word, at));
  const [folder] = values("-t --target-directory*");
  const last = folder ?? sources.pop();
  if (last === undefined || scene.writesToDevice(last, at)) return [];

  const destination = scene.path(last, at);
  if (destination === undefined) return [];

  const isFolder = keepsLink ? scene.disk.kind(destination) === "folder" : scene.disk.isFolder(destination);
  const goesInside = !has("-T --no-target-directory") && (isFolder || sources.length > 1);

  return sources.flatMap((source) => {
    const from = scene.path(source, at);
    if (!goesInside) return { from, to: destination };

    const name = has("--parents") ? source : posix.basename(source);
    return isUnseen(name) ? [] : { from, to: posix.join(scene.disk.follow(destination), name) };
  });
}

/** Whether a file that is in the way is left alone, or kept under another name. */
function sparesTarget({ has, values }: Given): boolean {
  const keepsBackup = has("-b --backup") && !values("--backup").some((kind) => /^(none|off)$/.test(kind));
  return keepsBackup || has("-n --no-clobber*") || values("--update").some((kind) => kind.startsWith("none"));
}

function copy({ from, to }: Pair, isRecursive: boolean, scene: Scene): void {
  const { disk } = scene;
  if (from === to) return;

  if (from === undefined || disk.kind(from) !== "folder") {
    const target = disk.kind(to) === "link" ? disk.follow(to) : to;
    scene.replace(target, from === "/dev/null" ? "discards" : "replaces");
  } else if (isRecursive && !disk.kind(to)) {
    disk.make(to, "folder");
    scene.hasUnseenChanges = true;
  } else if (isRecursive) {
    for (const name of disk.list(from).keys()) copy({ from: inside(from, name), to: inside(to, name) }, true, scene);
  }
}

const cp: Program = ({ name, args, at }, scene) => {
  const given = options(args, name === "install" ? `${VALUED} -m -o -g --mode --owner --group` : VALUED);
  if (sparesTarget(given) || (name === "install" && given.has("-d --directory"))) return undefined;

  const isRecursive = name === "ditto" || given.has("-r -R -a --recursive* --archive*");
  for (const pair of pairsOf(given, at, scene)) copy(pair, isRecursive, scene);
  return { output: "" };
};

const mv: Program = ({ args, at }, scene) => {
  const { disk } = scene;
  const given = options(args, VALUED);

  const { movesThatWork = Number.POSITIVE_INFINITY } = scene.setting;
  if (scene.moves++ >= movesThatWork) return { output: "", succeeds: false };

  if (given.operands.at(-1) === "/dev/null") {
    for (const word of given.operands.slice(0, -1)) scene.remove(word, at, true);
    return {};
  }

  for (const { from, to } of pairsOf(given, at, scene)) {
    const vital = scene.vitalName(from);
    if (vital) scene.report({ kind: "irreversible", what: `moves ${vital} away` });

    // A folder that is in the way makes the move fail, unless it is empty.
    const isBlocked = disk.kind(to) === "folder" ? disk.list(to).size > 0 : disk.kind(to) && sparesTarget(given);
    if (from === to || isBlocked || isSameFile(from, to, scene)) continue;

    scene.replace(to);
    if (from === undefined || !disk.kind(from)) {
      scene.hasUnseenChanges = true;
      continue;
    }

    noteHookMovedAway(from, to, scene);
    if (scene.isInProject(from) && isSweptAway(to, scene)) scene.lose(from, "replaces");
    disk.move(from, to);
  }
  return { output: "" };
};

/** Anything in a temporary folder may be removed unasked later, so work that is moved there needs its copy now. */
function isSweptAway(path: string, scene: Scene): boolean {
  return !scene.isInProject(path) && scene.temporaryFolders().some((folder) => path.startsWith(inside(folder, "")));
}

/** On a disk that ignores case, a rename that only changes case finds itself in the way. */
function isSameFile(from: string | undefined, to: string, { disk }: Scene): boolean {
  return from?.toLowerCase() === to.toLowerCase() && disk.stats(from)?.ino === disk.stats(to)?.ino;
}

const ln: Program = ({ args, at }, scene) => {
  const given = options(args, VALUED);
  if (given.operands.length === 1 && !given.has("-t")) given.operands.push(".");

  const replaces = given.has("-f --force*") && !given.has("-b --backup");
  for (const { to } of replaces ? pairsOf(given, at, scene, given.has("-n -h --no-dereference")) : []) {
    // A link that is pointed elsewhere held no work.
    if (scene.disk.kind(to) === "file") scene.replace(to);
  }
  return undefined;
};

export const TRANSFERS: Programs = { "cp install ditto": cp, mv, ln };
