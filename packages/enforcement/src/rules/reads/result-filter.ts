import { readFileSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { type AnchoredRule, escapeMarkers } from "@idumb/core";
import { nameOf } from "../../gate/call.js";
import { attempt, contentsOf } from "../../gate/disk.js";
import { pathMatch } from "../matching.js";
import { memoized } from "../memo.js";
import { quoteOf } from "../refusal.js";
import { kindOf, privateFile } from "./private-files.js";
import type { Sweep } from "./sweep.js";

const MAX_NAME = 400;
const MAX_CUTS = 12;
/** How much of the private files is read, to know their lines where a result gives no names. */
const MAX_PRIVATE_BYTES = 1_000_000;
/** A shorter line, such as `}`, tells nothing and is in every file. */
const MIN_TELLING_LINE = 6;

const DIFF_HEADING = /^(diff -|diff \S+ \S+$|\+\+\+ )/;
const DIFF_DETAIL = /^(index|(new|deleted) file|(old|new) mode|(dis)?similarity|rename|copy|Binary) /;
const DIFF_LINE = /^([ +\-@\\<>]|\d+(,\d+)?[acd]\d+(,\d+)?$|$)/;
const UNDER_HEADING = /^( *Line \d+:|\d+[:=-]|--$)/;

/** What the lines that follow a heading belong to. `rule` is set for a private file. */
interface Section {
  kind: "diff" | "matches";
  rule: AnchoredRule | undefined;
}

/** Takes the lines of private files out of the results of searches and diffs. */
export class ResultFilter {
  private readonly applied = new Set<AnchoredRule>();
  private privateLines: Map<string, AnchoredRule> | undefined;

  constructor(private readonly sweep: Sweep) {}

  /** For the end of the result. Undefined while nothing was left out. */
  get note(): string | undefined {
    if (this.applied.size === 0) return undefined;

    const quotes = [...this.applied].map(quoteOf).join(", ");
    return escapeMarkers(
      `ANCHOR_DENIED: iDumb left out the lines of files that the user's rule keeps private: ${quotes}`,
    );
  }

  apply(text: string): string {
    const kept: string[] = [];
    let section: Section | undefined;

    for (const raw of text.split("\n")) {
      const line = stripVTControlCharacters(raw).replace(/\r$/, "");
      const heading = this.sectionStartedBy(line, section);
      section = heading ?? (section && continues(section, line) ? section : undefined);

      // A bare name may be one of a list, and names are not private.
      const isName = heading?.kind === "matches" && !line.endsWith(":");
      const rule = section ? section.rule : this.ruleOfLine(line);

      if (rule && !isName && line !== "") this.applied.add(rule);
      else kept.push(raw);
    }
    return kept.join("\n");
  }

  private sectionStartedBy(line: string, current: Section | undefined): Section | undefined {
    if (line.length > 2 * MAX_NAME) return undefined;

    if (DIFF_HEADING.test(line)) {
      const rule = namesInDiffHeading(line)
        .map((name) => this.ruleOfName(name))
        .find(Boolean);

      // Within a private file's diff, `+++` may follow its heading or be a line of the file.
      const isInner = line.startsWith("+") && current?.kind === "diff" && !/^\+\+\+ "?b\//.test(line);
      return { kind: "diff", rule: rule ?? (isInner ? current.rule : undefined) };
    }

    if (current && continues(current, line)) return undefined;

    const name = line.replace(/:$/, "");
    const mayBeName = name !== "" && !/:\d*:|:\s/.test(name);
    return mayBeName && this.fileNamed(name) ? { kind: "matches", rule: this.ruleOfName(name) } : undefined;
  }

  /** A line starts with its file's name, and then `:`, or `-` for context. Either can be part of a name too. */
  private ruleOfLine(line: string): AnchoredRule | undefined {
    const start = line.slice(0, MAX_NAME);

    const inJson = /^\{"type":"\w+","data":\{"path":\{"text":"([^"]+)"/.exec(start)?.[1];
    if (inJson) return this.ruleOfName(inJson);

    // `uniq -c` and `cat -n` put a number before it.
    const name = this.nameAtStart(start) ?? this.nameAtStart(start.replace(/^[\s\d]*\s/, ""));
    if (name !== undefined) return this.ruleOfName(name);

    // `git grep` puts the revision first, and its file may be gone from the disk.
    const [, revised = ""] = /^[^\s:]*[^\s:\d][^\s:]{0,40}:(\S.*)/.exec(start) ?? [];
    const inRevision = this.nameAtStart(revised) ?? /^([^\s:]+):/.exec(revised)?.[1];
    return (inRevision ? this.ruleOfName(inRevision) : undefined) ?? this.ruleOfContent(line);
  }

  private nameAtStart(text: string): string | undefined {
    const cuts = [...text.matchAll(/[:\0]/g), ...[...text.matchAll(/[-=]/g)].slice(0, MAX_CUTS).toReversed()];
    const names = cuts.slice(0, 2 * MAX_CUTS).map(({ index }) => text.slice(0, index));

    return names.find((name) => this.fileNamed(name));
  }

  private readonly fileNamed = memoized((name): string | null => {
    const paths = this.sweep.folders.map((folder) => resolve(folder, unquoted(name)));
    return paths.find((path) => kindOf(path) === "file") ?? null;
  });

  private readonly ruleByName = memoized((name): AnchoredRule | null => {
    const { folders, rules, place } = this.sweep;
    const file = this.fileNamed(name);
    const paths = file ? [file] : folders.map((folder) => resolve(folder, unquoted(name)));

    return paths.map((path) => privateFile(path, rules, place)).find(Boolean)?.rule ?? null;
  });

  private ruleOfName(name: string): AnchoredRule | undefined {
    return this.ruleByName(name) ?? undefined;
  }

  private ruleOfContent(line: string): AnchoredRule | undefined {
    if (!this.sweep.omitsNames) return undefined;

    this.privateLines ??= linesOfPrivateFiles(this.sweep);
    const withoutPrefix = line.replace(/^(\s*\d+[:\t-]|[+<>-])/, "");
    return this.privateLines.get(line.trim()) ?? this.privateLines.get(withoutPrefix.trim());
  }
}

function continues({ kind }: Section, line: string): boolean {
  return kind === "diff" ? DIFF_LINE.test(line) || DIFF_DETAIL.test(line) : line === "" || UNDER_HEADING.test(line);
}

/** Both sides' names, with and without a prefix such as `a/`. */
function namesInDiffHeading(line: string): string[] {
  const sides = line.replace(/^(diff( -\S+)*|\+\+\+) /, "").replace(/\t.*/, "");
  const pieces = line.startsWith("+") ? [sides] : [...sides.split(/ (?="?[a-z]\/)/), ...sides.split(" ")];

  return pieces.flatMap((piece) => {
    const name = unquoted(piece);
    return /^[abciow]\//.test(name) ? [name.slice(2), name] : [name];
  });
}

/** git quotes a name that is not ASCII, and writes its bytes in octal. */
function unquoted(name: string): string {
  return name
    .replace(/^["']|["']$/g, "")
    .replace(/(\\[0-7]{3})+/g, (bytes) => Buffer.from(bytes.split("\\").slice(1).map(fromOctal)).toString());
}

function fromOctal(digits: string): number {
  return Number.parseInt(digits, 8);
}

function linesOfPrivateFiles({ rules, place }: Sweep): Map<string, AnchoredRule> {
  const lines = new Map<string, AnchoredRule>();
  let budget = MAX_PRIVATE_BYTES;

  for (const path of contentsOf(place.root)) {
    const name = nameOf(path, place);
    const rule = rules.find((one) => pathMatch(one, one.denyReads, name, place) !== undefined);
    const stats = rule && attempt(() => statSync(path));
    if (!rule || !stats?.isFile() || stats.size > budget) continue;

    budget -= stats.size;
    for (const line of attempt(() => readFileSync(path, "utf8").split("\n")) ?? []) {
      if (line.trim().length >= MIN_TELLING_LINE) lines.set(line.trim(), rule);
    }
  }
  return lines;
}
