import type { Line, Source } from "./lines.js";

/** Collects changes by line, and leaves every other byte as it was. */
export class Patch {
  readonly #source: Source;
  readonly #replaced = new Map<number, string | undefined>();
  readonly #added = new Map<number, string[]>();

  constructor(source: Source) {
    this.#source = source;
  }

  /** `undefined` removes the line. */
  replace(line: Line, text: string | undefined): this {
    this.#replaced.set(line.index, text);
    return this;
  }

  addAfter(line: Line, texts: string[]): this {
    this.#added.set(line.index, [...(this.#added.get(line.index) ?? []), ...texts]);
    return this;
  }

  toString(): string {
    const { bom, lines } = this.#source;
    const parts: string[] = [];
    let end = "\n";
    for (const line of lines) {
      end = line.end || end;
      const text = this.#replaced.has(line.index) ? this.#replaced.get(line.index) : line.text;
      if (text !== undefined) parts.push(text, end);
      for (const added of this.#added.get(line.index) ?? []) parts.push(added, end);
    }
    if (lines.at(-1)?.end === "") parts.pop();
    return bom + parts.join("");
  }
}
