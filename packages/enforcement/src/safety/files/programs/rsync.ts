import { posix } from "node:path";
import { nameMatcher } from "../../../shell/rehearsal/names.js";
import { options } from "../../../shell/rule.js";
import { isUnseen, shown } from "../../../shell/text.js";
import { inside } from "../disk.js";
import { EVERYTHING, type Program, type Programs, type Scene } from "../scene.js";

const VALUED =
  "-e --rsh --exclude --include -f --filter --exclude-from --include-from --files-from --backup-dir --chmod --chown --log-file --link-dest --timeout --bwlimit --port";
const DELETES = "--del --delete --delete-before --delete-during --delete-delay --delete-after --delete-excluded";

const isRemote = (word: string): boolean => /^[^/]{2,}:/.test(word) && !isUnseen(word);

interface Sync {
  deletes: boolean;
  replaces: boolean;
  deletesExcluded: boolean;
  /** Takes a path from the top of the transfer. */
  isExcluded: (path: string) => boolean;
}

function exclusionTest(patterns: string[]): Sync["isExcluded"] {
  const tests = patterns.map((given) => {
    const pattern = shown(given).replace(/\/$/, "");
    return nameMatcher(pattern.startsWith("/") ? pattern : `*/${pattern}`);
  });
  return (path) => tests.some((test) => test(path));
}

function syncFile(from: string, to: string, sync: Sync, scene: Scene): void {
  const [source, target] = [scene.disk.stats(from), scene.disk.stats(to)];
  const isSame = source?.size === target?.size && source?.mtimeMs === target?.mtimeMs;

  if (sync.replaces && target && !isSame) scene.replace(to);
}

/** `sources` are the folders whose contents end up in `to`. */
function syncFolder(sources: string[], to: string, relative: string, sync: Sync, scene: Scene): void {
  const { disk } = scene;

  for (const [name, kind] of disk.list(to)) {
    const target = inside(to, name);
    const counterparts = sources.map((source) => inside(source, name)).filter((path) => disk.kind(path));
    const [from] = counterparts;

    if (sync.isExcluded(`${relative}/${name}`)) {
      if (sync.deletesExcluded) scene.discard(target);
    } else if (from === undefined) {
      if (sync.deletes) scene.discard(target);
    } else if (kind === "folder") {
      syncFolder(counterparts, target, `${relative}/${name}`, sync, scene);
    } else {
      syncFile(from, target, sync, scene);
    }
  }
}

/** What it does on this machine. */
const rsync: Program = ({ args, at }, scene) => {
  const { disk } = scene;
  const { operands, has, values } = options(args, VALUED);
  const last = operands.pop();
  if (last === undefined || has("-n --dry-run --list-only")) return undefined;

  if (has("--remove-source-files --remove-sent-files")) {
    for (const word of operands) if (!isRemote(word)) scene.remove(word, at, true);
  }
  if (isRemote(last) || has("-b --backup --backup-dir")) return undefined;

  const listed = values("--exclude-from").flatMap((file) => scene.read(file, at)?.split(/\r?\n/) ?? []);
  const sync: Sync = {
    deletes: has(DELETES),
    replaces: !has("--ignore-existing"),
    deletesExcluded: has("--delete-excluded"),
    isExcluded: exclusionTest([...values("--exclude"), ...listed].filter(Boolean)),
  };

  const destination = scene.opened(last, at);
  if (destination === undefined) {
    if (sync.deletes && last !== "") scene.reportUnknown(last);
    return undefined;
  }

  const merged: string[] = [];
  let takesContents = false;

  for (const word of operands.flatMap((operand) => scene.glob(operand, at))) {
    // A source that cannot be looked into may lack anything.
    const from = isRemote(word) ? undefined : scene.path(word, at);
    const named = inside(destination, posix.basename(word.replace(/^[^/]*:/, "")));

    if (/(^|\/)\.?$/.test(word)) {
      takesContents = true;
      if (from !== undefined) merged.push(from);
    } else if (disk.kind(named) === "folder") {
      syncFolder(from === undefined ? [] : [from], named, `/${posix.basename(named)}`, sync, scene);
    } else if (from !== undefined) {
      syncFile(from, disk.isFolder(destination) ? named : destination, sync, scene);
    }
  }

  if (takesContents && sync.deletes && scene.vitalName(destination))
    scene.remove(inside(destination, EVERYTHING), at, true);
  else if (takesContents) syncFolder(merged, destination, "", sync, scene);
  return undefined;
};

export const SYNCERS: Programs = { rsync };
