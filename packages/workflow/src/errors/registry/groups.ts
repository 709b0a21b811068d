import { excerpt } from "@idumb/core";
import { bucketsOf } from "../../buckets.js";
import type { Cause } from "./causes.js";
import { headlineOf } from "./identity.js";
import type { BuildError, ErrorGroup, Summary, Tracked } from "./types.js";

export interface Sighting {
  error: BuildError;
  cause: Cause;
}

const MINUTES: Record<Cause["kind"], { first: number; further: number }> = {
  import: { first: 15, further: 1 },
  name: { first: 10, further: 2 },
  shape: { first: 15, further: 5 },
  rule: { first: 5, further: 1 },
  test: { first: 20, further: 2 },
  sorry: { first: 30, further: 30 },
};

/** A shape leaves the names out. While all members have the same ones, the message itself says more. */
function sharedMessage(members: Sighting[]): string | undefined {
  const [first, ...others] = members.map(({ error }) => error);
  const headline = headlineOf(first?.message ?? "");
  if (!first || others.some(({ message }) => headlineOf(message) !== headline)) return undefined;
  return excerpt([first.error_code, headline].filter(Boolean).join(": "), 160);
}

function summarise(cause: Cause, members: Sighting[]): Summary {
  const failures = members.filter(({ error }) => error.severity === "error");
  const blocksImports = failures.some((member) => member.cause.kind === "import");
  const { first, further } = MINUTES[cause.kind];
  const minutes = Math.ceil((first + further * (members.length - 1)) / 5) * 5;
  return {
    root_cause: ((cause.kind === "shape" || cause.kind === "rule") && sharedMessage(members)) || cause.text,
    fix_priority: blocksImports ? "high" : failures.length > 0 ? "medium" : "low",
    estimated_effort: minutes < 120 ? `${minutes} minutes` : `${Math.round(minutes / 60)} hours`,
  };
}

/**
 * The sightings of each cause, by the key to store. A cause that only a line tells from others takes over the key of
 * the group that its errors were in, so that the group lasts when the line moves.
 */
function byStableKey(sightings: Sighting[], storedKeyOf: (id: string) => string | undefined): Map<string, Sighting[]> {
  const result = new Map<string, Sighting[]>();

  for (const members of bucketsOf(sightings, ({ cause }) => `${cause.key} ${cause.place}`).values()) {
    const { cause, error } = members[0] as Sighting;
    const stored = members.map((member) => storedKeyOf(member.error.id));
    const inherited = stored.find((key) => key?.startsWith(`${cause.key}:`) && !result.has(key));

    let key = cause.place === undefined ? cause.key : (inherited ?? `${cause.key}:${error.id}`);
    while (result.has(key)) key += "+";
    result.set(key, members);
  }
  return result;
}

/** Puts each error of a build in the group of its cause. Other errors stay where they are. */
export function regroup({ book, tracking }: Tracked, sightings: Sighting[]): void {
  const records = new Map(Object.entries(tracking.groups));
  const homes = new Map<string, ErrorGroup>();
  const byCause = new Map<string | undefined, ErrorGroup>();
  for (const group of book.error_groups) {
    for (const id of group.error_ids) homes.set(id, group);
    byCause.set(records.get(group.group_id)?.cause, group);
  }
  // A group that a task works on, or that someone else made, keeps its errors.
  const keeps = (group: ErrorGroup): boolean =>
    group.related_task !== undefined || !records.get(group.group_id)?.written;
  const left = new Map<string, ErrorGroup>();

  const storedKeyOf = (id: string): string | undefined => records.get(homes.get(id)?.group_id ?? "")?.cause;

  for (const [key, members] of byStableKey(sightings, storedKeyOf)) {
    const { cause, error: first } = members[0] as Sighting;
    const kept = members.map(({ error }) => homes.get(error.id)).find((home) => home && keeps(home));
    let group = byCause.get(key) ?? kept;
    if (!group) {
      const { root_cause, ...estimates } = summarise(cause, members);
      group = { group_id: `group_${tracking.next_group++}`, root_cause, error_ids: [first.id], ...estimates };
      book.error_groups.push(group);
      records.set(group.group_id, { cause: key, written: { root_cause, ...estimates } });
    }
    const record = records.get(group.group_id) ?? { cause: key };
    records.set(group.group_id, record);
    if (record.written && record.cause === key) {
      for (const [field, value] of Object.entries(summarise(cause, members)) as [keyof Summary, string][]) {
        if (group[field] === record.written[field]) group[field] = record.written[field] = value;
      }
    }
    const listed = new Set(group.error_ids);
    for (const { error } of members) {
      const home = homes.get(error.id);
      if (home && (home === group || keeps(home))) continue;
      if (home) left.set(error.id, home);
      if (!listed.has(error.id)) group.error_ids.push(error.id);
      if (group.related_task !== undefined) error.related_task ??= group.related_task;
    }
  }

  const known = new Set(book.errors.map(({ id }) => id));
  book.error_groups = book.error_groups.filter((group) => {
    group.error_ids = group.error_ids.filter((id) => known.has(id) && left.get(id) !== group);
    return group.error_ids.length > 0 || keeps(group);
  });
  const remaining = new Set(book.error_groups.map(({ group_id }) => group_id));
  tracking.groups = Object.fromEntries([...records].filter(([id]) => remaining.has(id)));
}
