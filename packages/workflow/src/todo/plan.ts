import { type Field, fieldsIn, withValue } from "./fields.js";
import { type Line, type Source, scan } from "./lines.js";
import { Patch } from "./patch.js";
import { markerOf, restate, statusOf } from "./status.js";
import { type Phase, STATUSES } from "./types.js";

interface PlacedPhase {
  phase: Phase;
  heading: Line;
  /** As written in the heading, brackets included. */
  marker: string | undefined;
  field: Field | undefined;
  hasColon: boolean;
}

const PHASE = /^[^\p{L}\p{N}]{0,8}phase\s+(\d{1,9}(?:\.\d{1,9}){0,3}[a-z]?)(?!\w)(?:\*\*)?\s*([:.–—-]?)/iu;
const MARKER = /\[[^[\]]{2,40}\](?=[^\p{L}\p{N}[(]{0,8}(?:(?<= )\([^()]{0,200}\))?$)/u;
const KNOWN: readonly string[] = [...STATUSES, "partial", "skipped", "deferred", "on_hold", "failed", "pending"];

function phasesIn({ lines }: Source): PlacedPhase[] {
  const headings = lines.filter((line) => line.heading);
  const candidates = headings.flatMap((heading, position): PlacedPhase[] => {
    const match = heading.heading && heading.heading.depth > 1 && PHASE.exec(heading.heading.text);
    if (!match) return [];
    const rest = match.input.slice(match[0].length);
    const found = MARKER.exec(rest);
    const marker = found && KNOWN.includes(statusOf(found[0])) ? found[0] : undefined;
    const field = statusIn(lines.slice(heading.index, headings[position + 1]?.index));
    const title = (marker ? rest.slice(0, found?.index) : rest).replaceAll("**", "").trim();
    const phase = { number: match[1] ?? "", title, status: statusOf(marker ?? field?.value ?? "") };
    return [{ phase, heading, marker, field, hasColon: match[2] !== "" }];
  });
  // An unmarked "Phase 1: …" that repeats a number is an overview or a rollout note.
  const isMarked = (each: PlacedPhase): boolean => each.marker !== undefined || each.field !== undefined;
  const marked = candidates.filter(isMarked);
  const taken = new Set(marked.map(({ phase }) => phase.number));
  const depth = (marked[0] ?? candidates.find((each) => each.hasColon))?.heading.heading?.depth;
  return candidates.filter((each) => {
    if (isMarked(each)) return true;
    if (!each.hasColon || each.heading.heading?.depth !== depth || taken.has(each.phase.number)) return false;
    taken.add(each.phase.number);
    return true;
  });
}

const statusIn = (lines: Line[]): Field | undefined => fieldsIn(lines).find(({ key }) => key === "status");

function mark(patch: Patch, field: Field | undefined, status: string): void {
  if (!field || statusOf(field.value) === statusOf(status)) return;
  patch.replace(field.line, withValue(field, restate(field.value, status)));
}

export const parsePlan = (text: string): Phase[] => phasesIn(scan(text)).map(({ phase }) => phase);

/** `statuses` is by phase number. Numbers that the plan lacks are ignored. */
export function markPhases(text: string, statuses: Record<string, string>): string {
  const source = scan(text);
  const patch = new Patch(source);
  for (const { phase, heading, marker, field } of phasesIn(source)) {
    const status = statuses[phase.number];
    if (status === undefined) continue;
    mark(patch, field, status);
    if (!marker && field) continue;
    const anchor = marker ?? heading.heading?.text ?? "";
    const start = heading.text.lastIndexOf(anchor);
    const written = marker ? restate(marker, status) : `${anchor} [${markerOf(status)}]`;
    patch.replace(heading, heading.text.slice(0, start) + written + heading.text.slice(start + anchor.length));
  }
  return patch.toString();
}

/** Sets the Status line that comes before the first phase, if there is one. */
export function markPlan(text: string, status: string): string {
  const source = scan(text);
  const patch = new Patch(source);
  mark(patch, statusIn(source.lines.slice(0, phasesIn(source)[0]?.heading.index)), status);
  return patch.toString();
}

/** Each phase with its lines: its heading, and all up to the next phase or the next heading that is no deeper. */
export function phaseSections(text: string): { phase: Phase; lines: string[] }[] {
  const source = scan(text);
  const placed = phasesIn(source);

  return placed.map(({ phase, heading }, position) => {
    const depth = heading.heading?.depth ?? 0;
    const below = source.lines.slice(heading.index + 1, placed[position + 1]?.heading.index);
    const end = below.findIndex((line) => line.heading && line.heading.depth <= depth);

    const lines = [heading, ...below.slice(0, end < 0 ? undefined : end)];
    return { phase, lines: lines.map((line) => line.text) };
  });
}

/** Puts a phase before the plan's first, with a heading as deep as that one's, or at the end if it has none. */
export function prependPhase(text: string, { number, title, status }: Phase, body: readonly string[]): string {
  const source = scan(text);
  const first = phasesIn(source)[0]?.heading;
  const hashes = "#".repeat(first?.heading?.depth ?? 3);
  const section = [`${hashes} Phase ${number}: ${title} [${markerOf(status)}]`, ...body].join("\n").trimEnd();
  if (!first) return `${text.trimEnd()}\n\n${section}\n`;

  const [heading, ...rest] = section.split("\n");
  return new Patch(source)
    .replace(first, heading)
    .addAfter(first, [...rest, "", first.text])
    .toString();
}
