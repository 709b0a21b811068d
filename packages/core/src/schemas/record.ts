import * as z from "zod";

export const timestamp = z.string().refine((text) => !Number.isNaN(Date.parse(text)), "Expected an ISO date and time");

/** The fields of every record. */
export const stamps = { createdAt: timestamp, modifiedAt: timestamp, validatedAt: timestamp.optional() };

export interface Stamped {
  createdAt: string;
  modifiedAt: string;
  validatedAt?: string | undefined;
}

export interface Staleness {
  /** Hours since the record was last changed or confirmed. */
  stalenessHours: number;
  isStale: boolean;
}

export function stampsAt(now: Date): Stamped {
  return { createdAt: now.toISOString(), modifiedAt: now.toISOString() };
}

/** When the record was last changed or confirmed, in milliseconds. */
export function touchedAt(record: Stamped): number {
  return Math.max(Date.parse(record.modifiedAt), Date.parse(record.validatedAt ?? record.modifiedAt));
}

/** Staleness is never stored, since it changes while the file does not. */
export function stalenessOf(record: Stamped, now: Date, staleAfterHours: number): Staleness {
  const hours = Math.max(0, now.getTime() - touchedAt(record)) / 3_600_000;
  return { stalenessHours: Math.round(hours * 100) / 100, isStale: hours >= staleAfterHours };
}

/** One of `values`, written in any letter case. */
export function oneOf<const T extends readonly [string, ...string[]]>(values: T): z.ZodType<T[number]> {
  return z.preprocess((value) => (typeof value === "string" ? value.trim().toLowerCase() : value), z.enum(values));
}

/** The first fault, as `path: message`. */
export function describeIssue(error: z.ZodError): string {
  const [issue] = error.issues;
  return issue?.path.length ? `${issue.path.join(".")}: ${issue.message}` : String(issue?.message);
}
