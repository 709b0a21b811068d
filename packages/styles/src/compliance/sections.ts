import type { Block, Shape } from "./blocks.js";

const BOLD_LEAD = /^[^\p{L}*_]{0,12}(\*\*|__)(.{1,80}?)\1\s*([:：]|$)?/u;
const STATUS_LINE = /^[^\p{L}]{0,12}status[*_ ]{0,4}[:：]/iu;
const STATUS_WORD = /\b(?:COMPLETE|PARTIAL|FAILED|BLOCKED)\b/;
const SHAPE_WORDS = new Set(["header", "table"]);
const IMPLIED: [RegExp, Shape][] = [
  [/ (?:table|matrix) /, "table"],
  [/ code /, "code block"],
  [/ (?:list|step|breakdown|file changed) /, "list"],
];

/** The blocks of a section, from its title to the next title of another section; `undefined` if it is missing. */
export function findSections(blocks: Block[], names: string[]): { name: string; body: Block[] | undefined }[] {
  const titles = blocks.map((block) => keyOf(titleOf(block)));
  const starts = names.map((name) => {
    const wanted = wantedOf(name);
    const titled = titles.flatMap((title, at) => (wanted.every((word) => has(title, word)) ? [at] : []));
    const statusAt = wanted.join() === "statu" ? statusLine(blocks, name) : -1;
    return statusAt < 0 ? titled : [...titled, statusAt];
  });
  return names.map((name, index) => {
    const own = new Set(starts[index]);
    const all = new Set(starts.flat());
    let isInside = false;
    const body = blocks.filter((block, at) => {
      // A bold label inside a section is more often an item of it than the next section.
      if (own.has(at) || (all.has(at) && block.kind === "heading")) isInside = own.has(at);
      return isInside;
    });
    return { name, body: own.size > 0 ? body : undefined };
  });
}

export function impliedShape(name: string): Shape | undefined {
  return IMPLIED.find(([pattern]) => pattern.test(keyOf(name)))?.[1];
}

function statusLine(blocks: Block[], name: string): number {
  const opening = blocks.findIndex((block) => block.text !== "");
  if (/header/i.test(name) && STATUS_WORD.test(blocks[opening]?.text ?? "")) return opening;
  return blocks.findIndex((block) => STATUS_LINE.test(block.text));
}

function titleOf({ kind, text }: Block): string {
  if (kind === "heading") return text;
  const [, , label = "", ending] = (kind === "line" && BOLD_LEAD.exec(text)) || [];
  const isAlone = text.endsWith(`${label}**`) || text.endsWith(`${label}__`);
  return ending || isAlone || /[:：]\s*$/.test(label) ? label : "";
}

function wantedOf(name: string): string[] {
  const words = keyOf(name).trim().split(" ");
  return words.length > 1 && SHAPE_WORDS.has(words.at(-1) ?? "") ? words.slice(0, -1) : words;
}

/** Latin words match whole; other scripts may have no spaces to go by. */
function has(title: string, word: string): boolean {
  return title.includes(/^[a-z0-9]+$/.test(word) ? ` ${word} ` : word);
}

/** Lower-case words without a plural s, each between spaces. */
function keyOf(text: string): string {
  const words =
    text
      .normalize("NFKC")
      .toLowerCase()
      .match(/[\p{L}\p{N}][\p{L}\p{N}\p{M}]*/gu) ?? [];
  return ` ${words.map((word) => word.replace(/(?<=...)s$/, "")).join(" ")} `;
}
