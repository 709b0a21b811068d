import { isJsonObject } from "@idumb/core";
import { type Span, scanObjects } from "./scan.js";
import { type Fields, sessionIdOf, statusOf } from "./schema.js";

/** `fields` is absent when the JSON is broken. A higher `likeness` is more like a return. */
type Candidate = Span & { fields?: Fields; likeness: number };

const RETURN_KEYS = ["status", "summary", "session_id", "artifacts"];
const LOOSE_KEY = /\b(status|summary|session_id|artifacts)["'”]?\s*:/g;
const OPENS_WITH_KEY = /^\{\s*(?:["'“/]|\w+\s*:)/;
const PLACEHOLDER = /^(?:<.*>|\.{3}|…|string)$|^sess_<|^\/?path\/to\//;
const QUOTING =
  /\b(?:examples?|e\.g|sample|template|format|schema|shape|looks? like|like this|such as|responds|responded|returns|returned|contains|(?:must|should) (?:return|reply|answer))\b/i;

/** The last return-shaped object, or else the last one that has any of a return's keys. */
export function locateReturn(text: string): Candidate | undefined {
  let best: Candidate | undefined;
  let searchedTo = 0;
  for (const span of scanObjects(text)) {
    let source = text.slice(span.start, span.end);
    let fields: Fields | undefined;
    let keys: string[];
    if (span.expected === undefined) {
      if (!RETURN_KEYS.some((key) => source.includes(key))) continue;
      fields = JSON.parse(source) as Fields;
      keys = Object.keys(fields).filter((key) => RETURN_KEYS.includes(key));
      if (sessionIdOf(fields) !== undefined) keys.push("session_id");
    } else {
      if (span.start >= searchedTo && OPENS_WITH_KEY.test(text.slice(span.start, span.start + 80))) {
        // The keys that identify a broken return may lie past the break.
        const next = text.slice(span.end).search(/```|\n\{/);
        searchedTo = next < 0 ? text.length : span.end + next;
        source = text.slice(span.start, searchedTo);
      }
      keys = Array.from(source.matchAll(LOOSE_KEY), (match) => match[1] ?? "");
    }
    const likeness = Math.min(new Set(keys).size, 3);
    // Code after a return can name its keys without being JSON at all.
    if (best?.fields && best.likeness === 3 && !fields && !source.includes('"status"')) continue;
    if (best && !best.fields && span.start < searchedTo && likeness < 3) continue;
    if (likeness >= (best?.likeness ?? 1)) best = { ...span, fields, likeness };
  }
  return best;
}

/** The text on either side of the object, less a fence that holds nothing else. */
export function textAround(text: string, span: Span): [before: string, after: string] {
  const before = text.slice(0, span.start).trimEnd();
  const after = text.slice(span.end).trimStart();
  const opening = /(?:`{3,}|~{3,})[ \t]*\w*$/.exec(before.slice(-40));
  const closing = /^(?:`{3,}|~{3,}|$)/.exec(after);
  const isFenced = opening && closing && (closing[0] !== "" || /\w$/.test(opening[0]));
  if (!isFenced) return [before.trim(), after.trim()];
  return [before.slice(0, -opening[0].length).trim(), after.slice(closing[0].length).trim()];
}

/** Whether an agent that was never asked for a return gave one, and did not just quote JSON. */
export function isVolunteered(fields: Fields, [before, after]: [string, string]): boolean {
  const { summary, artifacts } = fields;
  const id = sessionIdOf(fields);
  const hasOurId = typeof id === "string" && id.startsWith("sess_");
  const paths = Array.isArray(artifacts)
    ? artifacts.map((artifact) => (isJsonObject(artifact) ? artifact.path : undefined))
    : undefined;
  const listsFiles = paths?.every((path) => typeof path === "string") ?? false;
  const marks = [statusOf(fields) !== undefined, typeof summary === "string", listsFiles, hasOurId];
  if (marks.filter(Boolean).length < 3 || JSON.stringify(fields.status ?? "").includes("|")) return false;
  const texts = [id, summary, ...(paths ?? [])];
  if (texts.some((text) => typeof text === "string" && PLACEHOLDER.test(text))) return false;
  const leadIn =
    before
      .slice(-200)
      .split(/\n|[.!?] (?=[A-Z])/)
      .at(-1) ?? "";
  return (
    !QUOTING.test(leadIn) && !/^(?:This|That|The above) (?:is (?:an? |the ))?(?:example|format|schema)/.test(after)
  );
}
