import { type Entry, INLINE, options, outputs, query, READS, type Rule, UNKNOWN, writes } from "../rule.js";
import { fillUnseen, isUnseen, shown, unseen } from "../text.js";

const SED_REGEX = String.raw`/(?:\\.|[^\\/\n])*/[IM]*`;
const SED_ADDRESS = String.raw`(?:[\d$,~+!\s;{}]|${SED_REGEX}|\\(?<fence>.)(?:\\.|(?!\k<fence>)[^\\\n])*\k<fence>)*`;
const SED_PIECE = String.raw`(?:\\[^]|(?!\k<mark>)[^\\])*\k<mark>`;
const SED_COMMAND = new RegExp(
  String.raw`${SED_ADDRESS}(?:[sy](?<mark>[^\\\n])${SED_PIECE}${SED_PIECE}[gpiImM\d]*|[aic](?:\\[^]|[^\\\n])*|[rR#][^\n]*|[:btT][^;\n]*|[wW]\s*(?<file>[^\n]+)|[pPdDnNgGhHxlqQzF=]|$)`,
  "y",
);

/** The files that a sed script writes. Undefined if it has an `e` command or cannot be read. */
function sedFiles(script: string): string[] | undefined {
  const files: string[] = [];
  for (let at = 0; at < script.length; at = SED_COMMAND.lastIndex) {
    SED_COMMAND.lastIndex = at;
    const match = SED_COMMAND.exec(script);
    if (!match) return undefined;
    if (match.groups?.file) files.push(match.groups.file);
  }
  return files;
}

const isWhollyUnseen = (script: string): boolean => isUnseen(script) && fillUnseen(script, "").trim() === "";

const sed: Rule = (args) => {
  // BSD sed takes the backup suffix as a word of its own; GNU sed takes it attached.
  const words = args
    .filter((arg, i) => !(args[i - 1] === "-i" && /^(\.\w+)?$/.test(arg)))
    .map((arg) => arg.replace(/^(-[nErsuz]*i).+/, "$1"));
  const { operands, has, values } = options(words, "-e --expression -f --file -l");
  const scripts = has("-e --expression* -f --file") ? values("-e --expression*") : operands.splice(0, 1);
  const files =
    has("-f --file") || scripts.some(isWhollyUnseen) ? undefined : sedFiles(shown(fillUnseen(scripts.join("\n"), "1")));
  const paths = (files ?? []).map((file) => (scripts.some(isUnseen) ? unseen(file) : file));
  if (has("-i -I --in-place*"))
    return writes("-i edits files in place", { paths: [...operands, ...paths], ...(!files && { isHidden: true }) });
  return files ? outputs(paths) : INLINE;
};

/** In a print statement, `>` outside parentheses redirects; anywhere else it compares. */
function awkRedirects(code: string): boolean {
  let depth: number | undefined;
  for (const [token] of code.matchAll(/\bprintf?\b|,\s*|[();}\n>]/g)) {
    if (token.startsWith("print")) depth = 0;
    else if (depth === undefined) continue;
    else if (token === "(") depth++;
    else if (token === ")") depth--;
    else if (token === ">" && depth <= 0) return true;
    else if (/^[;}\n]/.test(token)) depth = undefined;
  }
  return false;
}

const awk: Rule = (args) => {
  const { operands, has, values } = options(args, "-F -v -f -i -e -E -l --include --source --file");
  const scripts = has("-e --source -f") ? values("-e --source") : operands.splice(0, 1);
  if (values("-i --include").some((name) => name.startsWith("inplace")))
    return writes("-i inplace edits files in place", { paths: operands });
  if (
    has("-f -i -E -l -o -p -d --file --include --load --exec --profile --pretty-print --dump-variables") ||
    scripts.some(isWhollyUnseen)
  )
    return INLINE;
  const code = scripts
    .join("\n")
    .replaceAll("\\\n", " ")
    .replace(
      />\s?"\/dev\/(stderr|stdout|null)"|"(?:\\.|[^"\\\n]){0,500}"|(?<=(?:^|[~(,{};!&|\n])\s{0,8})\/(?:\\.|[^/\\\n]){1,200}\/|#.*/g,
      "0",
    );
  if (awkRedirects(code)) return writes("redirects output to a file");
  return /\bsystem\b|@|\|/.test(code.replaceAll("||", "")) ? INLINE : READS;
};

const perl: Rule = (args) => {
  const { operands, has } = options(
    args.map((arg) => arg.replace(/^(-[pnlaw0-7]*i).+/, "$1")),
    "-e -E -M -I -m -F",
  );
  if (has("-i"))
    return writes("-i edits files in place", { paths: operands.slice(has("-e -E") ? 0 : 1), isHidden: true });
  return has("-e -E") || operands.length === 0 ? INLINE : UNKNOWN;
};

export const EDITORS: Entry[] = [
  {
    names: "sed gsed",
    rule: sed,
    reads: ["sed -n '1,5p;/w e/p' a", "sed 's|we|ew|g' a", 'sed -n "$n,+3p" a', "sed -n '/a/,/b/{p;q}' c"],
    writes: ["sed -ni.bak p a", "sed --in s/a/b/ c", "sed 's/a/b/w c' d", "sed -n '1w a' b"],
    unknown: ["sed 's/a/b/e' c", "sed '1e x' a", 'sed "$a" b'],
  },
  {
    names: "awk gawk mawk nawk",
    rule: awk,
    reads: ["awk '$1 > 2 {print $1}' a", "awk '/a|b/ {print \">\", ($1 > 2)}' c"],
    writes: ["awk '{print > \"a\"}' b", "awk -i inplace 1 a"],
    unknown: ["awk '{system($0)}'", "awk '{print | \"sh\"}'"],
  },
  {
    names: "perl ruby",
    rule: query(/^-v$/, perl),
    reads: ["ruby -v"],
    writes: ["perl -pi -e s/a/b/ c"],
    unknown: ["perl -e 'print 1'"],
  },
  {
    names: "vi vim nvim nano emacs ed ex dos2unix",
    rule: (args) => writes("edits files", { paths: options(args, "-c").operands, isHidden: true }),
    writes: ["ed a"],
  },
];
