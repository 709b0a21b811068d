import { nameMatcher } from "../../shell/rehearsal/names.js";
import type { Position } from "../../shell/rehearsal/world.js";
import { absolute } from "../../shell/scope.js";
import { GLOB, isUnseen, shown } from "../../shell/text.js";
import type { Disk } from "./disk.js";

/** A search does not go into these: a package manager or a compiler fills them, with more entries than all the rest. */
export const INSTALLED = /^(node_modules|\.venv|__pycache__)$/;

function segmentMatcher(segment: string, { hasDotglob, system }: Position): (name: string) => boolean {
  const pattern = shown(segment);
  const takesHidden = hasDotglob || pattern.startsWith(".");

  const [, before = "", operator, choices, after = ""] = /^(.*?)([!@+?*])\((.*)\)(.*)$/.exec(pattern) ?? [];
  const patterns = choices?.split("|").map((choice) => before + choice + after) ?? [pattern];
  const tests = patterns.map((one) => nameMatcher(one, system.isWindows));
  const fitsAround = nameMatcher(`${before}*${after}`);

  return (name) => {
    if (name.startsWith(".") && !takesHidden) return false;

    const isNamed = tests.some((test) => test(name));
    return operator === "!" ? fitsAround(name) && !isNamed : isNamed;
  };
}

/** The words that the shell puts in place of a glob, spelled as it would. The glob itself when nothing matches. */
export function expandGlob(word: string, at: Position, disk: Disk): string[] {
  if (!word.includes(GLOB) || isUnseen(word)) return [word];

  const entriesOf = (prefix: string): [string, string][] => {
    const folder = absolute(prefix || ".", at);
    return folder === undefined ? [] : [...disk.list(disk.follow(folder))];
  };
  const withSubfolders = (prefixes: string[]): string[] => {
    const all = new Set(prefixes);
    for (const prefix of all) {
      for (const [name, kind] of entriesOf(prefix)) {
        if (kind === "folder" && !name.startsWith(".") && !INSTALLED.test(name)) all.add(`${prefix}${name}/`);
      }
    }
    return [...all];
  };

  const segments = word.split("/");
  let found = [""];
  for (const [index, segment] of segments.entries()) {
    const end = index < segments.length - 1 ? "/" : "";

    if (!segment.includes(GLOB)) {
      found = found.map((prefix) => prefix + segment + end);
    } else if (end && shown(segment) === "**" && (at.isZsh || at.hasGlobstar)) {
      found = withSubfolders(found);
    } else {
      const matches = segmentMatcher(segment, at);
      found = found.flatMap((prefix) =>
        entriesOf(prefix).flatMap(([name]) => (matches(name) ? prefix + name + end : [])),
      );
    }
  }

  const existing = found.filter((match) => {
    const path = disk.locate(absolute(match, at) ?? "");
    return match.endsWith("/") ? disk.isFolder(path) : disk.kind(path);
  });
  return existing.length > 0 ? existing.sort() : [word];
}
