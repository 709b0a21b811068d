// Cuts a reply in Markdown into the sentences that its author says in their own voice, about the present.

/** A report of results is short. A longer line is data, and reading it would cost time for nothing. */
const MAX_SENTENCE_CHARS = 600;

const FENCE = /^(?:[-*+] |\d{1,3}[.)] )?(`{3,}|~{3,})[^`]*$/;
const LIST_MARK = /^(?:[-*+•]|\d{1,3}[.)])\s+/;
const OPEN_BOX = /^(?:\[ \]|[☐⬜⏳🔲])/u;
const TICKED_BOX = /^\[x\]/i;
const TABLE_RULE = /^[|\s:-]+$/;
const SENTENCE_END = /(?<=[.!?]["”*)]{0,3})(?<!\b(?:e\.g|i\.e|vs)\.)\s+/;

/** What stands under such a title is a wish, an instruction, a sample or the past. */
const NO_REPORT =
  /\b(?:next steps?|to ?do|remaining|plan|goals?|criteria|definition of done|requirements?|prerequisites?|expect\w*|how to|to (?:verify|test|check|confirm)|make sure|ensure|(?:verify|check|confirm) that|should|will|would|you can|recommend\w*|suggest\w*|examples?|template|before|baseline|previously|ci|says?|said|claims?|message|steps?|when|if|once|until)\b|'ll\b/i;
const REPORT = /\b(?:results?|summary|completed?|done(?<!of done)|met|taken|after)\b/i;
/** The line after such a title is someone else's words, or words for the user to use. */
const SAMPLE_TITLE = /\b(?:message|example|says|said|reads|wrote):\**$/i;
const OTHER_COLUMN = /^(?:before|baseline|was|old|previous\w*|expected.*|target|goal|ci|main|master|criteri\w+)$/i;

/** Leaves out code blocks, quoted blocks, open checkboxes, and lists of what is yet to be. A table's row is a sentence. */
export function statementsIn(reply: string): string[] {
  const lines = outsideCode(reply.split(/\r\n?|\n/));
  const statements: string[] = [];
  let isSectionSkipped = false;
  let isListSkipped = false;
  let columns: string[] | undefined;

  for (const [at, line] of lines.entries()) {
    const isItem = LIST_MARK.test(line) || /^[|✅✓✔]/u.test(line);
    const text = line.replace(LIST_MARK, "").replaceAll(/\*\*|__/g, "");
    const isHeading = line.startsWith("#") || /^\*\*[^*]{1,60}\*\*$/.test(line);

    const isSample = SAMPLE_TITLE.test(lines[at - 1] ?? "");

    if (isHeading) isSectionSkipped = isNoReport(text);
    if (!isItem) isListSkipped = text.endsWith(":") && isNoReport(text.split(SENTENCE_END).at(-1) ?? "");
    if (!line.startsWith("|")) columns = undefined;
    if (isSample) continue;
    if (isItem && (isSectionSkipped || isListSkipped) && !TICKED_BOX.test(text)) continue;
    if (line.startsWith(">") || OPEN_BOX.test(text) || TABLE_RULE.test(line)) continue;

    if (!line.startsWith("|")) {
      for (const sentence of text.replace(/^#+\s*/, "").split(SENTENCE_END)) statements.push(sentence);
    } else if (columns) {
      statements.push(...statementsOfRow(columns, cellsOf(text)));
    } else {
      columns = cellsOf(text);
    }
  }
  return statements.filter((statement) => statement.length <= MAX_SENTENCE_CHARS);
}

function isNoReport(title: string): boolean {
  return NO_REPORT.test(title) && (!REPORT.test(title) || /\b(?:expected|ci|should)\b/i.test(title));
}

/** The trimmed lines that are not blank and not in a code block. */
function outsideCode(lines: readonly string[]): string[] {
  const prose: string[] = [];
  let fence: string | undefined;

  for (const line of lines) {
    const text = line.trim();
    const mark = FENCE.exec(text)?.[1];
    const isIndentedCode = /^(?: {4}|\t)/.test(line) && !LIST_MARK.test(text);

    if (fence) fence = mark?.startsWith(fence) ? undefined : fence;
    else if (mark) fence = mark;
    else if (text && !isIndentedCode) prose.push(text);
  }
  return prose;
}

function cellsOf(row: string): string[] {
  const cells = row.replace(/^\||\|$/g, "").split("|");
  return cells.map((cell) => cell.trim());
}

/** A table names its checks either down its first column or across its head. */
function statementsOfRow(columns: readonly string[], cells: readonly string[]): string[] {
  if (OTHER_COLUMN.test(cells[0] ?? "")) return [];

  const isAcross = (at: number): boolean => at > 0 && /^(?:tests|build|types|type.?check)$/i.test(columns[at] ?? "");
  const across = cells.flatMap((cell, at) => (isAcross(at) ? [`${columns[at]}: ${cell}`] : []));
  const current = cells.filter((_, at) => !isAcross(at) && (at === 0 || !OTHER_COLUMN.test(columns[at] ?? "")));

  return [current.join(": "), ...across];
}
