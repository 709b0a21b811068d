import { posix } from "node:path";
import type { Position } from "../../../shell/rehearsal/world.js";
import { GLOB, isUnseen, shown, unseen } from "../../../shell/text.js";
import type { Scene } from "../scene.js";
import { type Literal, readSource, readUntil, receiverBefore, type Source, splitAt } from "./source.js";

const MAX_STEPS = 2000;
const MAX_VALUES = 20_000;

const JOINS =
  /^(join|joinpath|resolve|Path|PurePath|Pathname|new|catfile|abspath|realpath|normpath|absolute|str|String|to_s|file)$/;
const PASSES_ON = /^(list|sorted|reversed|filter|sort|split)$/;
const MAKES_TEMPORARY = /^(mkdtemp(Sync)?|mks?temp|mktmpdir|tempdir|tempnam|makeTemp\w+|(Named)?Temporary\w+)$/;
const ENVIRONMENT =
  /(?:\benv\.(\w+)|(?:\benviron|\benv|ENV)[[{](\w+|§\d+)[\]}]|(?:getenv|environ\.get|env\.get)\((§\d+)[^()]*\))$/;

const INTERPOLATIONS: Record<Source["language"], (literal: Literal) => RegExp | false> = {
  python: ({ prefix }) => /f/i.test(prefix) && /\{([^{}]*)\}/,
  javascript: ({ quote }) => quote === "`" && /\$\{([^{}]*)\}/,
  ruby: ({ quote }) => quote !== "'" && /#\{([^{}]*)\}/,
  perl: ({ quote }) => quote !== "'" && /(\$\w+(?:\{\w+\})?)/,
  php: ({ quote }) => quote !== "'" && /(\$\w+)/,
};

/** Every way to take one value from each list, joined. */
function combine(lists: string[][], join: (left: string, right: string) => string): string[] {
  const [first = [], ...rest] = lists;

  return rest.reduce((lefts, rights) => {
    if (lefts.length * rights.length > MAX_VALUES) return [unseen("a path in the code")];
    return lefts.flatMap((left) => rights.map((right) => join(left, right)));
  }, first);
}

const concat = (left: string, right: string): string => left + right;
const joinPath = (left: string, right: string): string => (right.startsWith("/") ? right : `${left}/${right}`);

/** Works out the paths that an expression stands for. What it cannot tell is marked as unseen. */
export class Values {
  private steps = 0;

  constructor(
    private readonly source: Source,
    /** The arguments that the program is given. */
    private readonly argv: string[],
    public at: Position,
    private readonly scene: Scene,
  ) {}

  /** `before` is where the expression stands in the code. */
  of(expression: string, before: number): string[] {
    const text = expression.trim().replace(/^(await|new) /, "");
    const known = this.steps++ < MAX_STEPS ? this.evaluate(text, before) : undefined;

    return known ?? [unseen("a path in the code")];
  }

  private evaluate(text: string, before: number): string[] | undefined {
    const { language, strings } = this.source;
    const all = (pieces: string[]): string[][] => pieces.map((piece) => this.of(piece, before));

    const literal = /^§\d+$/.test(text) ? strings[Number(text.slice(1))] : undefined;
    if (literal) return this.ofLiteral(literal, before);

    const sums = splitAt(text, language === "perl" || language === "php" ? "." : "+");
    if (sums.length > 1) return combine(all(sums), concat);

    const quotients = splitAt(text, "/");
    if (quotients.length > 1) return combine(all(quotients), joinPath);

    const isBracketed = /^[[(]/.test(text) && readUntil(text, 1).length === text.length - 2;
    if (isBracketed) return all(splitAt(text.slice(1, -1), ",")).flat();

    const variable = ENVIRONMENT.exec(text)?.slice(1).find(Boolean);
    if (variable) {
      const name = variable.startsWith("§") ? this.of(variable, before).join() : variable;
      const value = name === "HOME" ? this.scene.setting.place.home : this.scene.setting.environment[name];
      return value === undefined ? undefined : [value];
    }

    if (/^((sys|process)\.argv|@?ARGV)/.test(text)) return this.argv.length > 0 ? this.argv : undefined;
    if (/^[$@]?\w+$/.test(text)) return this.ofName(text, before);
    return this.ofCall(text, before);
  }

  private ofLiteral(literal: Literal, before: number): string[] {
    if (literal.quote === "<") return this.glob([literal.text]);
    if (literal.prefix === "qw") return literal.text.split(/\s+/);

    const hole = INTERPOLATIONS[this.source.language](literal);
    if (!hole || isUnseen(literal.text)) return [literal.text];

    const pieces = literal.text.split(hole).map((piece, index) => {
      if (index % 2 === 0) return [piece];

      const { code, strings } = readSource(piece, this.source.language);
      const offset = this.source.strings.length;
      this.source.strings.push(...strings);
      return this.of(
        code.replace(/§(\d+)/g, (_, number) => `§${Number(number) + offset}`),
        before,
      );
    });
    return combine(pieces, concat);
  }

  /** The value that a name was last given: by an assignment, a loop, a `with` or a callback. */
  private ofName(name: string, before: number): string[] | undefined {
    const { code } = this.source;
    if (/^(__dirname|__dir__|__DIR__)$/.test(name)) return ["."];

    const word = String.raw`(?<![\w.$])${name.replace("$", "\\$")}\b`;
    const loop = String.raw`\bfor(?:each)?\s*\(?(?:(?:const|let|var|my) )?${word}(?: (?:in|of)\b|(?=\s*\())`;
    const forms = String.raw`(?<ahead>${word}\s*=(?![=>~])|${loop})|\.(?:forEach|map|each)\s*(?:[({]|do)\s*(?:async )?[(|]?${word}| as ${word}`;
    const bindings = [...code.matchAll(new RegExp(forms, "g"))];

    // In a comprehension, the loop follows the use.
    const later = bindings.find(
      ({ index, 0: text }) => index > before && text.startsWith("for") && !/[\n;]/.test(code.slice(before, index)),
    );
    const binding = later ?? bindings.findLast(({ index }) => index < before);
    if (!binding) return undefined;
    if (!binding.groups?.ahead) return this.of(receiverBefore(code, binding.index), binding.index);

    const value = readUntil(code, binding.index + binding[0].length, ";\n:,").replace(/ if .*|(?<=\))\s*\{.*/s, "");
    return this.of(value, later ? before - 1 : binding.index);
  }

  private ofCall(text: string, before: number): string[] | undefined {
    const spaced = text.replace(/^glob\s*(§\d+)$/, "glob($1)").replace(/^Dir\[(.*)\]$/, "glob($1)");
    const links = splitAt(spaced, ".");
    const [, name = "", inner = ""] = /^(\w+)\s*(?:\((.*)\))?$/s.exec(links.pop() ?? "") ?? [];

    const receiver = links.join(".");
    const isModule =
      /^(|os|os\.path|path|pathlib|glob|fs|File|Dir|Pathname|Bun|Deno|(require|__import__)\(§\d+\)(\.path)?)$/.test(
        receiver,
      );
    const args = splitAt(inner, ",").filter((arg) => !/^\w+\s*[=:]|^\{/.test(arg));
    const operands = (): string[][] =>
      [...(isModule ? [] : [receiver]), ...args].map((piece) => this.of(piece, before));
    const joined = (): string[] => (isModule && args.length === 0 ? ["."] : combine(operands(), joinPath));

    const { place, environment } = this.scene.setting;
    const temporary = environment.TMPDIR || "/tmp";

    if (/^home(dir)?$/.test(name)) return [place.home];
    if (/^(cwd|getcwd|pwd)$/.test(name)) return ["."];
    if (/^(tmpdir|gettempdir|sys_get_temp_dir)$/.test(name)) return [temporary];
    if (MAKES_TEMPORARY.test(name)) return [`${temporary}/${this.scene.freshName()}`];
    if (JOINS.test(name)) return joined();
    if (PASSES_ON.test(name)) return this.of(isModule ? (args.at(-1) ?? "") : receiver, before);

    if (/^(expanduser|expand_path)$/.test(name))
      return joined().map((path) => path.replace(/^~(?=\/|$)/, () => place.home));
    if (/^(dirname|parent)$/.test(name)) return joined().map((path) => `${path}/..`);
    if (/^i?glob(Sync)?$/.test(name)) return this.glob(joined());
    if (name === "rglob") return this.glob(joined().map((path) => path.replace(/[^/]*$/, "**/$&")));

    if (!/^(iterdir|listdir|readdir(Sync)?|children)$/.test(name)) return undefined;
    const entries = this.glob(
      joined().map((path) => `${path}/*`),
      true,
    );
    return name === "iterdir" ? entries : entries.map((entry) => (isUnseen(entry) ? entry : posix.basename(entry)));
  }

  private glob(patterns: string[], hasDotglob = false): string[] {
    const at = { ...this.at, hasGlobstar: true, hasDotglob };

    return patterns.flatMap((pattern) => {
      if (isUnseen(pattern)) return pattern;
      return this.scene
        .glob(shown(pattern).replace(/[*?[]/g, `${GLOB}$&`), at)
        .filter((match) => !match.includes(GLOB));
    });
  }
}
