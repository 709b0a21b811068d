import { join, posix } from "node:path";
import { stampOf } from "@idumb/core";
import { conflictLine, splitConflicts } from "../merge/markers.js";
import { parseTodo } from "../todo/index.js";
import type { Task } from "../todo/types.js";
import { MAX_BYTES, namesIn, readerOf, SPECS, statOf } from "./files.js";
import type { Read } from "./types.js";

const NAME = "TODO.md";

/** TODO.md at one moment, with the means to read the files that follow it. */
export interface Snapshot {
  root: string;
  read: Read;
  now: Date;
  path: string;
  folder: string;
  text: string;
  tasks: readonly Task[];
}

/** Finds TODO.md, and parses it only when it has changed. */
export class TodoFile {
  private readonly names = new Map<string, { stamp: string | undefined; name: string | undefined }>();
  private parsed: { path: string; text: string; tasks: readonly Task[] } | undefined;
  private listed: { path: string; stamp: string | undefined; tasks: readonly Task[] } | undefined;

  constructor(private readonly root: string) {}

  path(): string {
    for (const folder of [".", SPECS]) {
      const name = this.nameIn(join(this.root, folder));
      if (name) return posix.join(folder, name);
    }
    return NAME;
  }

  async tasks(): Promise<readonly Task[]> {
    const path = this.path();
    const stamp = stampOf(join(this.root, path));
    if (stamp && this.listed?.stamp === stamp && this.listed.path === path) return this.listed.tasks;
    const tasks = this.parse(path, (await readerOf(this.root)(path)) ?? "");
    this.listed = { path, stamp, tasks };
    return tasks;
  }

  async snapshot(read: Read): Promise<Snapshot> {
    const path = this.path();
    const text = (await read(path, MAX_BYTES)) ?? "";
    const tasks = this.parse(path, text);
    return { root: this.root, read, now: new Date(), path, folder: posix.dirname(path), text, tasks };
  }

  private parse(path: string, text: string): readonly Task[] {
    if (this.parsed?.path !== path || this.parsed.text !== text) {
      this.parsed = { path, text, tasks: tasksOfBothSides(path, text, posix.dirname(path)) };
    }
    return this.parsed.tasks;
  }

  private nameIn(folder: string): string | undefined {
    const stamp = stampOf(folder);
    const known = this.names.get(folder);
    if (stamp && known?.stamp === stamp) return known.name;
    const names = namesIn(folder).filter((name) => /^todo\.md$/i.test(name) && statOf(join(folder, name))?.isFile());
    const name = names.includes(NAME) ? NAME : names[0];
    this.names.set(folder, { stamp, name });
    return name;
  }
}

/** git moves the lines that both sides share out of a conflict, so one side's task can be left without its Status. */
function tasksOfBothSides(path: string, text: string, folder: string): Task[] {
  const sides = conflictLine(path, text) === undefined ? undefined : splitConflicts(text, true);
  if (!sides) return parseTodo(text, folder);

  const nameOf = ({ number, title }: Task): string => `${number} ${title}`;
  const ours = parseTodo(sides.ours, folder);
  const ourNames = new Set(ours.map(nameOf));
  const onlyTheirs = parseTodo(sides.theirs, folder).filter((task) => !ourNames.has(nameOf(task)));

  return [...ours, ...onlyTheirs].sort((a, b) => a.sourceLine - b.sourceLine);
}
