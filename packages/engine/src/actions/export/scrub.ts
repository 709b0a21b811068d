import { maskSecrets, type ProjectSecrets } from "@idumb/core";

const MAX_CHARS = 4000;
const MAX_DEPTH = 8;

/** A copy of JSON data with secrets masked, long text cut, and every list cut to its last `maxItems`. */
export function scrub<T>(secrets: ProjectSecrets, value: T, maxItems: number, depth = 0): T {
  if (typeof value === "string") return scrubText(secrets, value) as T;
  if (typeof value !== "object" || value === null) return value;
  if (depth > MAX_DEPTH) return null as T;

  if (Array.isArray(value)) {
    const kept = value.slice(Math.max(0, value.length - maxItems));
    return kept.map((item) => scrub(secrets, item, maxItems, depth + 1)) as T;
  }

  const fields = Object.entries(value).map(([key, field]) => [
    scrubText(secrets, key),
    namesSecret(key) ? "[masked]" : scrub(secrets, field, maxItems, depth + 1),
  ]);
  return Object.fromEntries(fields);
}

/** Masks before it cuts, since half a secret no longer looks like one. */
function scrubText(secrets: ProjectSecrets, text: string): string {
  const masked = secrets.maskRecord(text.slice(0, MAX_CHARS * 2));
  if (masked.length <= MAX_CHARS && text.length <= MAX_CHARS * 2) return masked;

  // The cut must not leave half of a surrogate pair.
  return `${masked.slice(0, MAX_CHARS - 1).replace(/[\uD800-\uDBFF]$/, "")}…`;
}

/** Whether a value assigned to this key would be masked in text, as that of `api_key` is. */
function namesSecret(key: string): boolean {
  const assignment = `${key.slice(-40)}=x`;

  return maskSecrets(assignment) !== assignment;
}
