import { lstatSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { FileWrite } from "@idumb/core";
import { attempt, realPathOf } from "../../gate/disk.js";
import type { Loss } from "../loss.js";
import { isDiskDevice } from "./names.js";

/** A change that brings no text of its own is the new name of the file before it. */
const isMoveTarget = (change: FileWrite | undefined): boolean =>
  change !== undefined && change.content === undefined && change.edits === undefined;

/** What an editing tool would lose: a file that it deletes, empties, writes anew or moves another onto. */
export function lossesOfChanges(changes: readonly FileWrite[]): Loss[] {
  return changes.flatMap(({ path, content, edits }, index): Loss[] => {
    const real = realPathOf(path);
    if (isDiskDevice(real)) return [{ kind: "ruin", what: "writes to a disk device" }];

    const isMovedAway = content === "" && isMoveTarget(changes[index + 1]);
    const isWhole = content !== undefined || changes[index - 1]?.content === "";
    if (edits || isMovedAway || !isWhole) return [];

    // A patch that deletes a file and adds it again writes it anew.
    const isDeleted = content === "" && !changes.slice(index + 1).some((later) => later.path === path);
    const target = isDeleted ? join(realPathOf(dirname(path)), basename(path)) : real;
    const stats = attempt(() => lstatSync(target, { throwIfNoEntry: false }));
    if (!stats || stats.isDirectory() || stats.size === 0) return [];

    return [{ kind: "files", how: isDeleted ? "discards" : "replaces", paths: [target] }];
  });
}
