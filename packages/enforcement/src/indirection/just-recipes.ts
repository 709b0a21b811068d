import { dirname, join, resolve } from "node:path";
import { shellLine } from "../safety/git/shell-line.js";
import { options } from "../shell/rule.js";
import { inSequence, type Launch, type Launcher } from "./launch.js";

const FILES = ["justfile", "Justfile", ".justfile", "JUSTFILE"];
const RUNS_NOTHING =
  "-n --dry-run -l --list -s --show --summary --dump --evaluate --variables --fmt --init -e --edit -h --help -V --version";
/** A word, a quoted text or a bracket in a recipe's first line. */
const TOKEN = /(?:[^\s"'():#]|"[^"]*"|'[^']*')+|[():#]/g;
const MAX_HEADER = 2000;
const UNKNOWN = "$(just-expression)";

interface Recipe {
  /** As written: `name`, `name="default"` or `*names`. */
  parameters: string[];
  /** The tokens after the colon. */
  dependencies: string[];
  lines: string[];
}

interface Justfile {
  recipes: Map<string, Recipe>;
  aliases: Map<string, string>;
  variables: Map<string, string>;
}

/** The recipes that just is asked for. A dependency becomes a `just` command of its own. */
export const justRecipes: Launcher = ({ words: [program, ...args], cwd }, files) => {
  if (program !== "just") return [];

  const { operands, has, values } = options(args, "-f --justfile -d --working-directory --shell --color", true);
  if (has(RUNS_NOTHING)) return [];

  const given = values("-f --justfile").map((name) => resolve(cwd, name));
  const candidates =
    given.length > 0 ? given : files.foldersUp(cwd).flatMap((folder) => FILES.map((name) => join(folder, name)));
  const path = candidates.find((each) => files.holds(each) && files.read(each) !== undefined);
  if (path === undefined) return [];

  const { recipes, aliases, variables } = readJustfile(files.read(path) ?? "");
  const words = [...operands];
  const settings: string[] = [];
  while (words[0]?.includes("=")) settings.push(words.shift() ?? "");
  for (const setting of settings) variables.set(...splitAtEquals(setting));
  if (words.length === 0) words.push(...[...recipes.keys()].slice(0, 1));

  const launches: Launch[] = [];
  for (let word = words.shift(); word !== undefined; word = words.shift()) {
    const name = aliases.get(word) ?? word;
    const recipe = recipes.get(name);
    if (!recipe) break;

    const scope = new Map([...variables, ...takeArguments(recipe, words)]);
    const again = shellLine("just", [...given.flatMap((file) => ["-f", file]), ...settings]);
    const code = codeOf(recipe, scope, has("--no-deps") ? undefined : again);

    const source = `the "${name}" recipe of ${files.nameOf(path)}`;
    launches.push({ source, names: [`just ${name}`, `just ${word}`], code, cwd: dirname(path) });
  }
  return launches;
};

function readJustfile(text: string): Justfile {
  const justfile: Justfile = { recipes: new Map(), aliases: new Map(), variables: new Map() };
  let current: Recipe | undefined;

  for (const line of text.replace(/\\\n[ \t]*/g, "").split("\n")) {
    if (line.trim() === "") continue;
    if (/^\s/.test(line)) {
      current?.lines.push(line.trim());
      continue;
    }
    current = undefined;

    const [, keyword, name = "", value] = /^(?:(alias|export|set) +)?([\w-]+) *:=(.*)$/.exec(line) ?? [];
    if (keyword === "alias") justfile.aliases.set(name, value?.trim() ?? "");
    else if (value !== undefined) justfile.variables.set(name, evaluate(value, justfile.variables));
    if (value !== undefined || !/^@?[a-z_]/i.test(line)) continue;

    const tokens: string[] = line.slice(0, MAX_HEADER).replace(/^@/, "").match(TOKEN) ?? [];
    const [head = "", ...rest] = tokens.includes("#") ? tokens.slice(0, tokens.indexOf("#")) : tokens;
    const colon = rest.indexOf(":");
    if (colon < 0) continue;

    current = { parameters: rest.slice(0, colon), dependencies: rest.slice(colon + 1), lines: [] };
    justfile.recipes.set(head, current);
  }
  return justfile;
}

/** Takes from `words` as many as the recipe has parameters. */
function takeArguments({ parameters }: Recipe, words: string[]): [string, string][] {
  return parameters.map((parameter) => {
    const [name, fallback] = splitAtEquals(parameter.replace(/^[*+$]+/, ""));
    const taken = words.splice(0, /^[*+]/.test(parameter) ? words.length : 1);

    return [name, taken.length > 0 || fallback === "" ? taken.join(" ") : evaluate(fallback, new Map())];
  });
}

/** `just` starts a dependency. Without it, they are left out. */
function codeOf({ dependencies, lines }: Recipe, scope: Map<string, string>, just: string | undefined): string {
  const before: string[] = [];
  const after: string[] = [];
  let side = before;

  const tokens = [...dependencies];
  for (let token = tokens.shift(); token !== undefined && just; token = tokens.shift()) {
    const [name = "", ...args] = token === "(" ? tokens.splice(0, tokens.indexOf(")") + 1).slice(0, -1) : [token];

    if (token === "&&") side = after;
    else side.push(shellLine(just, [name, ...args.map((arg) => evaluate(arg, scope))]));
  }

  const filled = lines.map((line) => line.replace(/\{\{([^{}]*)\}\}/g, (_, inner: string) => evaluate(inner, scope)));
  return inSequence([...before, ...commandsOf(filled), ...after]);
}

function commandsOf(lines: string[]): string[] {
  const [first = ""] = lines;
  if (first.startsWith("#!")) return /\b(ba|da|z|k)?sh\b/.test(first) ? [[...lines, ":"].join("\n")] : [];

  return lines
    .filter((line) => !/^@?#/.test(line))
    .map((line) => line.replace(/^[-@]+/, "") + (/^@?-/.test(line) ? "\ntrue" : ""));
}

/** Knows a quoted text and a variable's name. */
function evaluate(expression: string, scope: ReadonlyMap<string, string>): string {
  const text = expression.trim();
  const quoted = /^(?:"([^"]*)"|'([^']*)')(?:\s*#.*)?$/.exec(text);

  return quoted?.[1] ?? quoted?.[2] ?? scope.get(text) ?? UNKNOWN;
}

function splitAtEquals(text: string): [string, string] {
  const [name = "", ...value] = text.split("=");
  return [name, value.join("=")];
}
