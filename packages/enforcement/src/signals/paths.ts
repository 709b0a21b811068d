const MAX_PATHS = 200;
const MAX_LENGTH = 300;
const WORD = /[\p{L}\p{N}_.*/\\@~:+-]+/gu;
const FILE =
  /[^/]\.(?:[cm]?[jt]sx?|jsonc?|mdx?|py|go|rs|rb|java|kt|swift|c|h|[ch]pp|cc|cs|php|lean|sh|sql|s?css|html|vue|svelte|ya?ml|toml|xml|txt|ini|csv|lock|proto)$/i;
const PRODUCT = /^(?:node|next|nuxt|vue|react|express|nest|three|d3)\.js$/i;
const FOLDER =
  /^(?:\.{0,2}\/|\.\w|(?:src|lib|apps?|packages|tests?|docs?|cmd|pkg|internal|crates|scripts|components|config|public)\/)|\/$|\*|\.[a-z]\w*$/i;

/** A slash alone is not enough: prose has "and/or" and "CI/CD". */
function isPath(word: string, isQuoted: boolean): boolean {
  if (word.includes(":") || !/\p{L}/u.test(word) || PRODUCT.test(word)) return false;
  return FILE.test(word) || (word.includes("/") && (isQuoted || FOLDER.test(word)));
}

/** The files, folders and globs that a text names, in order. */
export function pathsIn(text: string): string[] {
  const paths = new Set<string>();
  for (const { 0: raw, index } of text.matchAll(WORD)) {
    if (raw.length > MAX_LENGTH) continue;
    const word = raw
      .replaceAll("\\", "/")
      .replace(/[.:]+$/, "")
      .replace(/^(\*{1,2})([^*/.].*?)\1$/, "$2")
      .replace(/(?::\d+(?:-\d+)?){1,2}$/, "")
      .replace(/^(?:@|\.\/)/, "");
    if (isPath(word, text[index - 1] === "`" || raw.startsWith("./")) && paths.add(word).size >= MAX_PATHS) break;
  }
  return [...paths];
}
