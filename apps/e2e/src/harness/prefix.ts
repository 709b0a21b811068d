import type { ModelRequest } from "./request.js";

/** Describes each chat request that does not extend, byte for byte, the one before it in its session. */
export function prefixBreaks(requests: readonly ModelRequest[]): string[] {
  const latest = new Map<string, string[]>();
  const breaks: string[] = [];
  for (const [index, request] of requests.entries()) {
    if (request.kind !== "chat") continue;
    const pieces = [request.body.tools ?? [], ...request.body.messages].map((piece) => JSON.stringify(piece));
    const before = latest.get(request.session) ?? [];
    latest.set(request.session, pieces);
    const changed = before.findIndex((piece, at) => piece !== pieces[at]);
    if (changed < 0) continue;
    const where = changed === 0 ? "tools" : `message ${changed - 1}`;
    breaks.push(`request ${index}, ${where}: ${difference(before[changed] ?? "", pieces[changed] ?? "")}`);
  }
  return breaks;
}

function difference(before: string, after: string): string {
  let at = 0;
  while (at < before.length && before[at] === after[at]) at++;
  const around = (text: string): string => text.slice(Math.max(0, at - 30), at + 90);
  return `«${around(before)}» became «${around(after)}»`;
}
