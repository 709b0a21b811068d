interface Member {
  /** Undefined in an array. */
  key: string | undefined;
  /** The spacing, key and colon before the value. */
  lead: string;
  value: string;
  trail: string;
}

interface Layout {
  indent: string;
  lineEnd: string;
}

export function layoutOf(json: string): Layout {
  const lineEnd = /\r\n|\n|\r/.exec(json.trim())?.[0] ?? "";
  return { lineEnd, indent: lineEnd && (/[\r\n]([ \t]*)"/.exec(json)?.[1] ?? "  ") };
}

/** One object or array of valid JSON, as text. Whatever is not set keeps its bytes, big numbers and escapes too. */
export class JsonText {
  readonly members: Member[] = [];
  private readonly opening: string;
  private closing: string;

  constructor(
    text: string,
    private readonly layout: Layout,
    private readonly depth: number,
  ) {
    let start = text.search(/[[{]/) + 1;
    this.opening = text.slice(0, start);
    let colon = -1;
    let level = 0;
    let at = start;
    for (; level >= 0 && at < text.length; at++) {
      const char = text[at];
      if (char === '"') for (at++; at < text.length && text[at] !== '"'; at++) at += text[at] === "\\" ? 1 : 0;
      else if (char === "{" || char === "[") level++;
      else if (char === "}" || char === "]") level--;
      else if (char === ":" && level === 0) colon = at;
      if (level >= 0 && (char !== "," || level > 0)) continue;
      const rest = text.slice(Math.max(start, colon + 1), at);
      const value = rest.trim();
      const valueStart = at - rest.trimStart().length;
      const key = colon < start ? undefined : (JSON.parse(text.slice(start, colon)) as string);
      const trail = level < 0 ? "" : text.slice(valueStart + value.length, at);
      if (value) this.members.push({ key, lead: text.slice(start, valueStart), value, trail });
      if (level >= 0) start = at + 1;
      else if (value) start = valueStart + value.length;
    }
    this.closing = text.slice(start);
  }

  /** The last of that name, as for `JSON.parse`. */
  member(key: string): Member | undefined {
    return this.members.filter((member) => member.key === key).at(-1);
  }

  edit(member: Member, change: (child: JsonText) => void): void {
    const child = new JsonText(member.value, this.layout, this.depth + 1);
    change(child);
    member.value = child.toString();
  }

  /** `undefined` removes the key. */
  set(key: string, value: unknown): void {
    const member = this.member(key);
    if (member && value === undefined) this.members.splice(this.members.indexOf(member), 1);
    else if (member) member.value = this.format(value);
    else if (value !== undefined) this.append(value, key);
  }

  append(value: unknown, key?: string): void {
    const last = this.members.at(-1);
    const spacing = last ? (/^\s*/.exec(last.lead)?.[0] ?? "") : this.newLine(this.depth + 1);
    const name = key === undefined ? "" : `${JSON.stringify(key)}:${this.layout.lineEnd && " "}`;
    if (!last) this.closing = this.newLine(this.depth) + this.closing.trimStart();
    this.members.push({ key, lead: spacing + name, value: this.format(value), trail: "" });
  }

  toString(): string {
    return this.opening + this.members.map(({ lead, value, trail }) => lead + value + trail).join(",") + this.closing;
  }

  private newLine(depth: number): string {
    return this.layout.lineEnd + this.layout.indent.repeat(depth);
  }

  private format(value: unknown): string {
    return JSON.stringify(value, null, this.layout.indent).replaceAll("\n", this.newLine(this.depth + 1));
  }
}
