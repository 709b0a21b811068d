import { posix } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { type Anchor, anchorId, type Rule, stampsAt, storedFormOf } from "@idumb/core";
import { type Scoped, textOf } from "../scope.js";
import type { Advice, Proposal } from "./propose.js";

/** Two lines count as one line, edited, when they share this much of their words. */
const MIN_SHARED_WORDS = 0.5;

/** A rule that a line of a file could become. */
export interface Candidate extends Proposal {
  /** Relative to the root, with forward slashes. */
  file: string;
  /** The user's model proposed it. No later reading gives it again, so it stands for as long as its line does. */
  byModel?: boolean | undefined;
}

/** What one file says today. A file that is gone has no lines. */
export interface Reading {
  file: string;
  candidates: Candidate[];
  advice: Advice[];
}

export type Imported = Scoped & { source: NonNullable<Anchor["source"]> };

/** One thing that the user can accept. */
export type Offer =
  | { kind: "add"; candidate: Candidate; old?: undefined }
  | { kind: "change"; candidate: Candidate; old: Imported }
  | { kind: "remove"; candidate?: undefined; old: Imported };

export function isImported(anchor: Scoped): anchor is Imported {
  return anchor.source !== undefined;
}

export function isInstructionFile(file: string): boolean {
  return /^(agents|claude)\.md$/i.test(posix.basename(file));
}

/** The folder that a file's rules are for, or "" for the whole project. */
export function folderRuledBy(file: string): string {
  if (!isInstructionFile(file)) return "";

  // Claude Code reads `.claude/CLAUDE.md` as the file of the folder above.
  const folders = file.split("/").slice(0, -1);
  return (folders.at(-1) === ".claude" ? folders.slice(0, -1) : folders).join("/");
}

/** It follows from what the line says and where it holds. So a moved line, or its copy in a twin file, has the same. */
export function idOf({ file, text, rule }: Candidate): string {
  const fields = Object.entries(rule).filter(([key]) => key !== "stops" && key !== "allows");
  fields.sort(([a], [b]) => (a < b ? -1 : 1));

  return anchorId(JSON.stringify([folderRuledBy(file), textOf({ content: text }), fields]));
}

export function anchorOf(candidate: Candidate, now: Date): Anchor {
  const { file, line, text, lead, rule, byModel } = candidate;

  return {
    id: idOf(candidate),
    type: "rule",
    priority: "critical",
    content: lead ? `${lead}: ${text}` : text,
    author: "user",
    ...storedFormOf(rule),
    source: { file, line, text, ...(byModel && { byModel }) },
    ...stampsAt(now),
  };
}

/** The rule that an anchor was imported as. */
export function importedRuleOf({ denyCommands, denyPaths, rules = [] }: Anchor): Rule {
  return rules[0] ?? { ...(denyCommands && { denyCommands }), ...(denyPaths && { denyPaths }) };
}

/** What would bring the anchors in line with the files that were read. An anchor from another file is left alone. */
export function offersFor(readings: readonly Reading[], anchors: readonly Imported[]): Offer[] {
  const outdated = new Set(readings.flatMap((reading) => outdatedBy(reading, anchors)));
  const taken = new Set(anchors.filter((anchor) => !outdated.has(anchor)).map(({ id }) => id));

  const fresh: Candidate[] = [];
  for (const candidate of readings.flatMap(({ candidates }) => candidates)) {
    const id = idOf(candidate);
    if (!taken.has(id)) fresh.push(candidate);
    taken.add(id);
  }

  // The model's proposals come last, so that their arrival changes no other number.
  fresh.sort((a, b) => Number(a.byModel ?? false) - Number(b.byModel ?? false));

  const replaced = pairUp(fresh, outdated);
  const offers = fresh.map((candidate): Offer => {
    const old = replaced.get(candidate);
    return old ? { kind: "change", candidate, old } : { kind: "add", candidate };
  });

  const paired = new Set(replaced.values());
  const removals = [...outdated].filter((old) => !paired.has(old)).map((old): Offer => ({ kind: "remove", old }));

  const isModels = ({ candidate }: Offer): boolean => candidate?.byModel === true;
  return [...offers.filter((offer) => !isModels(offer)), ...removals, ...offers.filter(isModels)];
}

function outdatedBy({ file, candidates, advice }: Reading, anchors: readonly Imported[]): Imported[] {
  const ids = new Set(candidates.map(idOf));
  const lines = new Set([...candidates, ...advice].map(({ text }) => textOf({ content: text })));

  const outdated = anchors.filter(({ id, source }) => {
    if (source.file !== file) return false;
    return source.byModel ? !lines.has(textOf({ content: source.text })) : !ids.has(id);
  });
  return outdated.sort((a, b) => a.source.line - b.source.line);
}

/** Finds the anchor that each candidate takes the place of. The surest signs are tried first. */
function pairUp(fresh: readonly Candidate[], outdated: ReadonlySet<Imported>): Map<Candidate, Imported> {
  const pairs = new Map<Candidate, Imported>();
  const unpaired = new Set(outdated);

  for (const belongTogether of [haveSameText, haveSameRule, lookAlike]) {
    for (const candidate of fresh.filter((one) => !pairs.has(one))) {
      const folder = folderRuledBy(candidate.file);
      const old = [...unpaired].find(
        (anchor) => folderRuledBy(anchor.source.file) === folder && belongTogether(candidate, anchor),
      );
      if (!old) continue;

      pairs.set(candidate, old);
      unpaired.delete(old);
    }
  }
  return pairs;
}

function haveSameText({ text }: Candidate, { source }: Imported): boolean {
  return text === source.text;
}

function haveSameRule({ rule }: Candidate, old: Imported): boolean {
  return isDeepStrictEqual(rule, importedRuleOf(old));
}

function lookAlike({ text }: Candidate, { source }: Imported): boolean {
  const now = wordsOf(text);
  const before = wordsOf(source.text);
  const shared = [...now].filter((word) => before.has(word)).length;

  return shared / (now.size + before.size - shared) >= MIN_SHARED_WORDS;
}

function wordsOf(text: string): Set<string> {
  return new Set(text.toLowerCase().match(/[\p{L}\p{N}]+/gu));
}
