import { statSync } from "node:fs";
import { resolve } from "node:path";
import { shellLine } from "../safety/git/shell-line.js";
import { options } from "../shell/rule.js";
import { inSequence, type Launcher, splitAtEquals } from "./launch.js";
import { Makefile } from "./makefile.js";

const DEFAULT_FILES = ["GNUmakefile", "makefile", "Makefile"];
const RUNS_NOTHING = "-n --just-print --dry-run --recon -q --question -t --touch -h --help -v --version";

/** The recipes of make's goals. A prerequisite becomes a `make` command of its own, before the recipe. */
export const makeRecipes: Launcher = ({ words: [program, ...args], cwd, environment = {} }, files) => {
  if (program !== "make" && program !== "gmake") return [];

  const { operands, has, values } = options(args, "-C --directory -f --file --makefile -I -o -W");
  const folder = resolve(cwd, ...values("-C --directory"));
  if (has(RUNS_NOTHING) || !files.holds(folder)) return [];

  const read = (name: string): string | undefined => files.read(resolve(folder, name));
  const named = values("-f --file --makefile");
  const [file = DEFAULT_FILES.find((name) => read(name) !== undefined)] = named;
  if (file === undefined) return [];

  const settings = operands.filter((word) => word.includes("="));
  const overrides = new Map(settings.map(splitAtEquals));

  // make hands the settings of its command line on to each make that it starts.
  overrides.set("MAKE", shellLine("make", settings).replaceAll("$", "$$$$"));

  const makefile = new Makefile(read, overrides, environment);
  for (const name of [file, ...named.slice(1)]) makefile.add(read(name) ?? "");

  // A number is the value of `-j` or `-l`.
  const goals = operands.filter((word) => !word.includes("=") && !/^\d+$/.test(word));
  const sameFiles = named.flatMap((name) => ["-f", name]);

  return (goals.length > 0 ? goals : [makefile.defaultGoal ?? ""]).flatMap((goal) => {
    const target = makefile.targets.get(goal);
    if (!target) return [];

    const { prerequisites, recipe } = target;
    const earlier = prerequisites.filter((name) => makefile.targets.has(name));

    // A target's own variables hold for its prerequisites too, unless the command line sets them.
    const variables = [...target.variables].filter(([name]) => !overrides.has(name));
    const passedOn = [...sameFiles, ...settings, ...variables.map(([name, value]) => `${name}=${value}`)];
    const automatic = { "@": goal, "<": prerequisites[0] ?? "", "^": prerequisites.join(" ") };
    const local = { ...Object.fromEntries(variables), ...automatic };

    const isDue = has("-B --always-make") || !isUpToDate(goal, makefile, folder);
    const lines = (isDue ? recipe : []).flatMap((line) => commandOf(makefile.expand(line, local)));
    const own = makefile.targets.has(".ONESHELL") && lines.length > 0 ? [lines.join("\n")] : lines;
    const code = inSequence([...earlier.map((name) => shellLine("make", [name, ...passedOn])), ...own]);

    const source = `the "${goal}" recipe of ${files.nameOf(resolve(folder, file))}`;
    return [{ source, names: goals.length > 0 ? [`make ${goal}`] : [`make ${goal}`, "make"], code, cwd: folder }];
  });
};

/** Takes off the marks that silence a line or excuse its failure. Empty for a line that runs nothing. */
function commandOf(line: string): string[] {
  const marks = /^[-@+\s]*/.exec(line)?.[0] ?? "";
  const command = line.slice(marks.length).replace(/\n[ \t]*@/g, "\n");
  if (command === "" || command.startsWith("#")) return [];

  return [marks.includes("-") ? `${command}\ntrue` : command];
}

/** Whether the goal is a file that none of its prerequisites is newer than. */
function isUpToDate(goal: string, { targets }: Makefile, folder: string): boolean {
  const phony = targets.get(".PHONY")?.prerequisites ?? [];
  const timeOf = (name: string): number => {
    try {
      return phony.includes(name) ? Number.NaN : statSync(resolve(folder, name)).mtimeMs;
    } catch {
      return Number.NaN;
    }
  };

  const made = timeOf(goal);
  return made >= 0 && (targets.get(goal)?.prerequisites ?? []).every((name) => name === "|" || timeOf(name) <= made);
}
