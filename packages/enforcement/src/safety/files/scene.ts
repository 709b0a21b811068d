import { tmpdir } from "node:os";
import { posix } from "node:path";
import { excerpt } from "@idumb/core";
import { ignoresCase, type Place } from "../../gate/call.js";
import type { Invocation, Outcome, Position } from "../../shell/rehearsal/world.js";
import { absolute } from "../../shell/scope.js";
import { fillUnseen, GLOB, isUnseen, shown } from "../../shell/text.js";
import type { Loss } from "../loss.js";
import { Disk, inside } from "./disk.js";
import { expandGlob } from "./globs.js";
import { isDiskDevice, isLeftover } from "./names.js";
import type { Questions } from "./questions.js";

/** A last segment that stands for all that lies under a folder, at any depth. */
export const EVERYTHING = `${GLOB}*${GLOB}*${GLOB}*`;

const UNUSED_NAME = "idumb-unused-name-";

/** Says what one program would do, and tells the scene what it would take away. */
export type Program = (invocation: Invocation, scene: Scene) => Outcome | undefined;

/** Programs by their names, which spaces part. */
export type Programs = Record<string, Program>;

export interface Setting {
  place: Place;
  environment: Readonly<Record<string, string | undefined>>;
  questions: Questions;
  /** Some command takes its files from another's output, so a search of the disk is worth its cost. */
  needsListings: boolean;
  /** `mv` fails once it has been started this many times. */
  movesThatWork?: number | undefined;
}

/** The disk during one rehearsal of a line, and what the line has taken from it so far. */
export class Scene {
  readonly disk = new Disk();
  /** Each loss, with the words of the command that causes it. */
  readonly losses: { loss: Loss; words: string[] }[] = [];
  /** Every path that is named for removal, whether or not it exists. */
  readonly removed: string[] = [];
  /** The command whose turn it is. */
  words: string[] = [];
  /** A program has run that may have made any file. */
  hasUnseenChanges = false;
  /** How many times `mv` has been started. */
  moves = 0;

  private freshNames = 0;
  private readonly home: string;

  constructor(readonly setting: Setting) {
    this.home = this.disk.follow(setting.place.home.replaceAll("\\", "/"));
  }

  report(loss: Loss): void {
    const last = this.losses.at(-1);

    if (
      last?.words === this.words &&
      last.loss.kind === "files" &&
      loss.kind === "files" &&
      last.loss.how === loss.how
    ) {
      for (const path of loss.paths) last.loss.paths.push(path);
    } else {
      this.losses.push({ loss, words: this.words });
    }
  }

  freshName(): string {
    return `${UNUSED_NAME}${++this.freshNames}`;
  }

  glob(word: string, at: Position): string[] {
    return expandGlob(word, at, this.disk);
  }

  /** Where a word leads, short of a link at its very end. */
  path(word: string, at: Position): string | undefined {
    const path = word === "" ? undefined : absolute(word, at);
    if (path === undefined) return undefined;

    return /\/\.?$/.test(word) ? this.disk.follow(path) : this.disk.locate(path);
  }

  /** Where a word leads for a program that opens it. */
  opened(word: string, at: Position): string | undefined {
    const path = this.path(word, at);
    return path !== undefined && this.disk.kind(path) === "link" ? this.disk.follow(path) : path;
  }

  read(word: string, at: Position): string | undefined {
    const path = this.opened(word, at);
    return path === undefined ? undefined : this.disk.text(path);
  }

  /** Names a folder that nobody may wipe. */
  vitalName(path: string | undefined): string | undefined {
    if (path === undefined) return undefined;

    const fold = (text: string): string => inside(ignoresCase(this.setting.place) ? text.toLowerCase() : text, "");
    if (/^([a-z]:)?\/?$/i.test(path)) return "the whole disk";
    if (fold(path) === fold(this.home)) return "the home folder";
    return fold(this.home).startsWith(fold(path)) ? "a folder that holds the home folder" : undefined;
  }

  /** Removes what a word names. Without `isRecursive`, folders stay. */
  remove(word: string, at: Position, isRecursive: boolean): void {
    if (word === "") return;
    if (absolute(word, at) === undefined) {
      this.removeUnknown(word, at, isRecursive);
      return;
    }

    const takesFolders = isRecursive || word.endsWith(EVERYTHING);
    const wholeFolder = word.includes(GLOB) ? shown(word).replace(/(^|\/)(\*+(\.\*)?(\/|$))+$/, "$1.") : word;
    if (takesFolders && this.isRuin(this.path(wholeFolder, at))) return;

    for (const match of this.glob(word, at)) {
      const path = this.path(match, at);
      if (path === undefined || (takesFolders && this.isRuin(path))) continue;

      this.removed.push(path);
      const isUnmatched = match.includes(GLOB) && this.disk.isFolder(posix.dirname(path));

      if (!isUnmatched && this.isMissingOutside(path)) this.report({ kind: "files", how: "discards", paths: [path] });
      else if (takesFolders || this.disk.kind(path) !== "folder") this.discard(path);
    }
    if (word.includes(GLOB) && this.disk.isExhausted) this.reportUnknown(word, "matches too much to look through");
  }

  /** Outside the project, a path that cannot be seen from here still counts: it may only be closed to this user. */
  isMissingOutside(path: string): boolean {
    return !this.isInProject(path) && !path.includes(UNUSED_NAME) && this.disk.isMissing(path);
  }

  isInProject(path: string): boolean {
    return path.startsWith(inside(this.setting.place.root.replaceAll("\\", "/"), ""));
  }

  temporaryFolders(): string[] {
    return [tmpdir(), "/tmp", "/var/tmp"].map((path) => this.disk.follow(path));
  }

  discard(path: string): void {
    this.lose(path, "discards");
    this.disk.remove(path);
  }

  /** Writes over the file that a word names. To empty it is to discard it. */
  overwrite(word: string, at: Position, how: "discards" | "replaces" = "replaces"): void {
    for (const match of this.glob(word, at)) {
      if (this.writesToDevice(match, at)) continue;

      const path = this.opened(match, at);
      if (path !== undefined) this.replace(path, how);
    }
  }

  replace(path: string, how: "discards" | "replaces" = "replaces"): void {
    const stats = this.disk.stats(path);
    if (this.disk.kind(path) === "folder" || (stats && !stats.isFile() && !stats.isSymbolicLink())) return;

    if (stats?.size !== 0) this.lose(path, how);
    this.disk.make(path, "file");
  }

  /** Reports a write to a disk device, and says whether this is one. */
  writesToDevice(word: string, at: Position): boolean {
    const path = this.opened(word, at);
    const isDevice = isDiskDevice(word) || (path !== undefined && isDiskDevice(path));

    if (isDevice && !isUnseen(word)) this.report({ kind: "ruin", what: "writes to a disk device" });
    else if (isDevice) this.report({ kind: "irreversible", what: "may write to a disk device" });
    return isDevice;
  }

  reportUnknown(word: string, why = "is not known"): void {
    if (!isLeftover(word)) this.report({ kind: "unknown-files", why: `${excerpt(shown(word), 80)} ${why}` });
  }

  private isRuin(path: string | undefined): boolean {
    const name = this.vitalName(path);
    if (name) this.report({ kind: "ruin", what: `wipes ${name}` });

    return name !== undefined;
  }

  lose(path: string, how: "discards" | "replaces"): void {
    const paths = this.disk.origins(path);
    if (paths.length > 0) this.report({ kind: "files", how, paths });
  }

  /** Under a known folder, the unknown part of a word is taken for any name. */
  private removeUnknown(word: string, at: Position, isRecursive: boolean): void {
    const [start = ""] = fillUnseen(word, "\0").split("\0", 1);
    const folder = start === "" ? undefined : this.path(start.replace(/[^/]*$/, "") || ".", at);

    const isTemporary = this.temporaryFolders().some((path) => path === folder);
    if (isTemporary && !word.includes("..")) return;

    const isTooWide = start.endsWith("/") && (folder === at.cwd || this.vitalName(folder));
    if (folder === undefined || isTooWide) {
      this.reportUnknown(word, isUnseen(word) ? "is not known" : "lies in a folder that is not known");
      return;
    }

    const matches = this.glob(fillUnseen(word, `${GLOB}*`), { ...at, hasDotglob: true });
    for (const path of matches.flatMap((match) => this.path(match, at) ?? [])) {
      this.removed.push(posix.dirname(path) === folder ? folder : path);
      if (isRecursive || this.disk.kind(path) !== "folder") this.lose(path, "discards");
    }
  }
}
