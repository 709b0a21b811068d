import { dirname, join, resolve } from "node:path";
import { shellLine } from "../safety/git/shell-line.js";
import { options } from "../shell/rule.js";
import { Justfile, type Recipe } from "./justfile.js";
import { inSequence, type Launch, type Launcher, splitAtEquals } from "./launch.js";

const FILES = ["justfile", "Justfile", ".justfile", "JUSTFILE"];
const VALUED =
  "-f --justfile -d --working-directory --shell --shell-arg --color --dotenv-filename -E --dotenv-path --tempdir --set";
const RUNS_NOTHING =
  "-n --dry-run -l --list -s --show --summary --dump --evaluate --variables --fmt --init -e --edit -h --help -V --version";

/** The recipes that just is asked for. A dependency becomes a `just` command of its own. */
export const justRecipes: Launcher = ({ words: [program, ...args], cwd }, files) => {
  if (program !== "just") return [];

  const { operands, has, values } = options(withOneValueForSet(args), VALUED, true);
  if (has(RUNS_NOTHING)) return [];

  const given = values("-f --justfile").map((name) => resolve(cwd, name));
  const candidates =
    given.length > 0 ? given : files.foldersUp(cwd).flatMap((folder) => FILES.map((name) => join(folder, name)));
  const path = candidates.find((each) => files.holds(each) && files.read(each) !== undefined);
  if (path === undefined) return [];

  const words = [...operands];
  const settings = [...values("--set")];
  while (words[0]?.includes("=")) settings.push(words.shift() ?? "");

  const justfile = new Justfile(files.read(path) ?? "", new Map(settings.map(splitAtEquals)));
  if (words.length === 0) words.push(justfile.defaultRecipe ?? "");

  const again = shellLine("just", [...given.flatMap((file) => ["-f", file]), ...settings]);
  const launches: Launch[] = [];

  for (let word = words.shift(); word !== undefined; word = words.shift()) {
    const name = justfile.aliases.get(word) ?? word;
    const recipe = justfile.recipes.get(name);
    if (!recipe) break;

    const taken = takeArguments(recipe, words, justfile);
    const scope = new Map([...taken].map(([parameter, texts]) => [parameter, texts.join(" ")]));
    const evaluate = (expression: string): string => justfile.evaluate(expression, scope);

    launches.push({
      source: `the "${name}" recipe of ${files.nameOf(path)}`,
      names: [`just ${name}`, `just ${word}`],
      code: codeOf(recipe, evaluate, has("--no-deps") ? undefined : again),
      cwd: dirname(path),
      ...(justfile.passesArguments(recipe) && { parameters: [name, ...[...taken.values()].flat()] }),
    });
  }
  return launches;
};

/** `--set name value` is just's only option with two values. */
function withOneValueForSet(args: string[]): string[] {
  return args.flatMap((arg, at) => {
    if (args[at - 1] === "--set") return `${arg}=${args[at + 1] ?? ""}`;
    return args[at - 2] === "--set" ? [] : arg;
  });
}

/** Takes from `words` as many as the recipe has parameters. */
function takeArguments({ parameters }: Recipe, words: string[], justfile: Justfile): Map<string, string[]> {
  const entries = parameters.map((parameter): [string, string[]] => {
    const [name, fallback] = splitAtEquals(parameter.replace(/^[*+$]+/, ""));
    const taken = words.splice(0, /^[*+]/.test(parameter) ? words.length : 1);

    return [name.trim(), taken.length > 0 || fallback === "" ? taken : [justfile.evaluate(fallback)]];
  });
  return new Map(entries);
}

/** `just` starts a dependency. Without it, they are left out. */
function codeOf(recipe: Recipe, evaluate: (expression: string) => string, just: string | undefined): string {
  const before: string[] = [];
  const after: string[] = [];
  let side = before;

  const tokens = [...recipe.dependencies];
  for (let token = tokens.shift(); token !== undefined && just; token = tokens.shift()) {
    const [name = "", ...args] = token === "(" ? tokens.splice(0, tokens.indexOf(")") + 1).slice(0, -1) : [token];

    if (token === "&&") side = after;
    else side.push(shellLine(just, [name, ...args.map(evaluate)]));
  }

  const filled = recipe.lines.map((line) => line.replace(/\{\{([^{}]*)\}\}/g, (_, inner: string) => evaluate(inner)));
  return inSequence([...before, ...commandsOf(filled), ...after]);
}

function commandsOf(lines: string[]): string[] {
  const [first = ""] = lines;
  if (first.startsWith("#!")) return /\b(ba|da|z|k)?sh\b/.test(first) ? [[...lines, ":"].join("\n")] : [];

  return lines
    .filter((line) => !/^@?#/.test(line))
    .map((line) => line.replace(/^[-@]+/, "") + (/^@?-/.test(line) ? "\ntrue" : ""));
}
