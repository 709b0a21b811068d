import type { Style } from "./style.js";

type Shape = Partial<Pick<Style, "sections" | "length" | "tone" | "maxSentences">>;

const YES = /^(true|yes|on|1)$/i;
const NO = /^(false|no|off|0)$/i;

/** Reads declared values as people write them. A value that cannot be used is reported and counts as absent. */
export class Fields {
  readonly #values: Map<string, unknown>;
  readonly #report: (problem: string) => void;

  constructor(data: object, report: (problem: string) => void) {
    this.#values = new Map(Object.entries(data).map(([key, value]) => [plainKey(key), value]));
    this.#report = report;
  }

  text(key: string): string | undefined {
    const value = this.#values.get(plainKey(key)) ?? "";
    if (typeof value !== "object") return oneLine(value) || undefined;
    if (Array.isArray(value) && value.every(isScalar)) return value.map(oneLine).join(", ") || undefined;
    return this.#unusable(key, "text");
  }

  list(key: string): string[] | undefined {
    const value = this.#values.get(plainKey(key));
    if (value === undefined || value === null) return undefined;
    const items: unknown[] = Array.isArray(value) ? value : isScalar(value) ? String(value).split(/[,\n]/) : [value];
    if (!items.every(isScalar)) return this.#unusable(key, "a list of names");
    return [...new Set(items.map(oneLine).filter(Boolean))];
  }

  flag(key: string): boolean | undefined {
    const text = this.text(key);
    if (text === undefined) return undefined;
    return YES.test(text) || (NO.test(text) ? false : this.#unusable(key, "true or false"));
  }

  /** What a reply should look like. Holds only the keys that were declared. */
  shape(): Shape {
    const sections = this.list("sections");
    const length = this.text("length")?.toLowerCase();
    const tone = this.text("tone");
    const maxSentences = this.#count("max-sentences");
    return {
      ...(sections && { sections }),
      ...(length && { length }),
      ...(tone && { tone }),
      ...(maxSentences && { maxSentences }),
    };
  }

  #count(key: string): number | undefined {
    const text = this.text(key);
    if (text === undefined) return undefined;
    return /^[1-9]\d{0,5}$/.test(text) ? Number(text) : this.#unusable(key, "a whole number above 0");
  }

  #unusable(key: string, expected: string): undefined {
    this.#report(`"${key}" must be ${expected}.`);
    return undefined;
  }
}

export function oneLine(value: unknown): string {
  return String(value ?? "")
    .replace(/[\s\p{Cc}]+/gu, " ")
    .trim()
    .normalize("NFC");
}

function plainKey(key: string): string {
  return key.toLowerCase().replace(/[\s_-]/g, "");
}

function isScalar(value: unknown): boolean {
  return value === null || typeof value !== "object";
}
