import { join } from "node:path";
import { digest } from "@idumb/core";
import { type ChecklistItem, checkboxOn, checklistIn } from "../todo/checkboxes.js";
import { type Source, scan } from "../todo/lines.js";
import { collapse, encodePath } from "../todo/text.js";
import { MAX_BYTES, namesIn, statOf } from "./files.js";
import type { Snapshot } from "./todo-file.js";

const FEATURE_FOLDERS = ["specs", ".specify/specs"];
const RECORD = /^<!-- Adopted from (\S+): ([\w ]+) -->/gm;

/** A file's checkboxes that are not tasks yet. */
export interface Checklist {
  path: string;
  source: Source;
  items: ChecklistItem[];
  /** Some of its items have been adopted before. */
  isKnown: boolean;
  /** The comment by which TODO.md remembers these items, even once their tasks are renamed or removed. */
  record: string;
}

export interface ChecklistEntry {
  path: string;
  text: string;
  isTicked: boolean;
  isNested: boolean;
}

/** TODO.md, and the places where spec-kit keeps a tasks.md. */
export function checklistPaths({ root, path }: Snapshot): string[] {
  const features = FEATURE_FOLDERS.flatMap((folder) => namesIn(join(root, folder)).map((name) => `${folder}/${name}/`));

  const others = ["", ...features].flatMap((prefix) => {
    const names = namesIn(join(root, prefix)).filter((name) => /^tasks\.md$/i.test(name));
    return names.map((name) => prefix + name).filter((file) => statOf(join(root, file))?.isFile());
  });
  return [path, ...others];
}

export async function readChecklist(todo: Snapshot, path: string): Promise<Checklist> {
  const text = path === todo.path ? todo.text : ((await todo.read(path, MAX_BYTES)) ?? "");
  const source = scan(text);

  const records = [...todo.text.matchAll(RECORD)].filter((match) => match[1] === encodePath(path));
  const adopted = new Set(records.flatMap((match) => match[2]?.split(" ") ?? []));
  const fresh = withKeys(checklistIn(source)).filter(({ key }) => !adopted.has(key));

  return {
    path,
    source,
    items: fresh.map(({ item }) => item),
    isKnown: adopted.size > 0,
    record: `<!-- Adopted from ${encodePath(path)}: ${fresh.map(({ key }) => key).join(" ")} -->`,
  };
}

export async function listChecklists(todo: Snapshot): Promise<ChecklistEntry[]> {
  const entries: ChecklistEntry[] = [];

  for (const path of checklistPaths(todo)) {
    for (const { text, isTicked, body } of (await readChecklist(todo, path)).items) {
      entries.push({ path, text, isTicked, isNested: false });
      for (const box of body.flatMap((line) => checkboxOn(line) ?? [])) entries.push({ path, ...box, isNested: true });
    }
  }
  return entries;
}

/** An item is known by its words, not by its tick or its id alone: spec-kit hands ids out anew when it rewrites a list. */
function withKeys(items: readonly ChecklistItem[]): { item: ChecklistItem; key: string }[] {
  const counts = new Map<string, number>();

  return items.map((item) => {
    const words = collapse(item.text);
    const count = (counts.get(words) ?? 0) + 1;
    counts.set(words, count);

    return { item, key: digest(`${count} ${words}`, 8) };
  });
}
