import { lstat, readFile } from "node:fs/promises";
import { resolve } from "node:path";
import { type AnchoredRule, decodeText, excerpt, runGit } from "@idumb/core";
import { coversContent, type ForbiddenLine, forbiddenLines, type Place, type TextChange } from "@idumb/enforcement";

const MAX_FILE_BYTES = 4 * 1024 * 1024;
/** Each costs a git process. */
const MAX_COMPARED = 300;

/** A changed file. Its earlier text is asked for only when some file holds a forbidden line. */
export interface ChangedText {
  path: string;
  after: string;
  /** Undefined if that cannot be known, and the file is then not judged. */
  before(committed: string | undefined): Promise<string | undefined>;
}

interface Setting {
  place: Place;
  /** The commit that the files started from. */
  head: string | undefined;
  onProblem?: ((message: string) => void) | undefined;
}

export function isContentRuled(rules: readonly AnchoredRule[], path: string, place: Place): boolean {
  return rules.some((rule) => coversContent(rule, path, place));
}

/** The forbidden lines that these files have gained. */
export async function findAddedContent(
  rules: readonly AnchoredRule[],
  files: readonly ChangedText[],
  { place, head, onProblem }: Setting,
): Promise<ForbiddenLine[]> {
  const tell = (pattern: string): void =>
    onProblem?.(`A rule was not fully checked: its pattern /${excerpt(pattern, 80)}/ is not valid, or is too slow.`);

  const asNew = files.map(({ path, after }) => ({ path, after, before: "" }));
  const suspects = new Set(forbiddenLines(rules, asNew, place, tell).map(({ path }) => path));
  if (suspects.size === 0) return [];

  // The other files matter only as where a line may have moved from, which is most likely one that is gone.
  const rank = ({ path, after }: ChangedText): number => (suspects.has(path) ? 0 : after === "" ? 1 : 2);
  const compared = files.toSorted((a, b) => rank(a) - rank(b)).slice(0, MAX_COMPARED);

  const changes: TextChange[] = [];
  for (const file of compared) {
    const committed = head === undefined ? undefined : await committedText(place.root, head, file.path);
    const before = await file.before(committed);
    if (before !== undefined) changes.push({ path: file.path, after: file.after, before, committed });
  }
  return forbiddenLines(rules, changes, place);
}

/** Empty if no regular file is there. Undefined for one that is binary, too large or unreadable. */
export async function textOnDisk(root: string, path: string): Promise<string | undefined> {
  const file = resolve(root, path);
  const stats = await lstat(file).catch(() => undefined);
  if (!stats?.isFile()) return "";

  const text = stats.size > MAX_FILE_BYTES ? undefined : await readFile(file).then(decodeText, () => undefined);
  return text?.includes("\0") ? undefined : text;
}

async function committedText(root: string, commit: string, path: string): Promise<string | undefined> {
  const options = { cwd: root, timeoutMs: 10_000, maxChars: MAX_FILE_BYTES };
  const { code, stdout } = await runGit(["cat-file", "blob", `${commit}:./${path}`], options);

  // git's answer is read as UTF-8, which garbles UTF-16.
  return code === 0 && !stdout.includes("\0") ? stdout : undefined;
}
