import { join, resolve } from "node:path";
import { isJsonObject, workspaceMembers } from "@idumb/core";
import { matchesWildcard } from "../gate/wildcard.js";
import { shellLine } from "../safety/git/shell-line.js";
import { options } from "../shell/rule.js";
import { list } from "../shell/text.js";
import { inSequence, type Launch, type Launcher, type ProjectFiles } from "./launch.js";

const MANAGERS = ["npm", "pnpm", "yarn", "bun"];
const FOLDER_FLAGS = "-C --dir --prefix --cwd";
const VALUED = `${FOLDER_FLAGS} -F --filter --workspace --loglevel --reporter --workspace-concurrency`;
const RUN = /^(run|run-script|rum|urn)$/;
/** A manager's own command wins over a script of the same name. */
const OWN_COMMANDS = new Set(
  list(`add audit bin cache config create dlx exec help i info init install link list login ls outdated pack patch
    publish remove rm uninstall unlink up update upgrade version why x`),
);
const MORE_OWN_COMMANDS: Record<string, string[]> = {
  pnpm: list("ci dedupe deploy doctor env fetch import prune rebuild root setup store"),
  bun: list("build pm repl test"),
};
/** The scripts that a manager's own command runs, in order. */
const LIFECYCLES: Record<string, string[]> = {
  version: list("preversion version postversion"),
  publish: list("prepublishOnly prepack prepare postpack publish postpublish"),
  pack: list("prepack prepare postpack"),
  install: list("preinstall install postinstall prepare"),
};

interface Package {
  folder: string;
  name: string;
  scripts: Map<string, string>;
}

interface Request {
  /** The subcommand or script, and what follows it. */
  operands: string[];
  folder: string;
  /** Names or folders of workspace members. With none, the nearest package is meant. */
  members: string[];
  skipsHooks: boolean;
}

/** The scripts that npm, pnpm, yarn or bun would run, with their `pre` and `post` scripts. */
export const packageScripts: Launcher = ({ words: [program = "", ...args], cwd }, files) => {
  if (/^(npm-run-all2?|run-[sp])$/.test(program)) return severalScripts(args, cwd, files);

  if (program === "concurrently") return args.flatMap((arg) => concurrentCommand(arg, cwd, files));

  const isNodeRun = program === "node" && args[0] === "--run";
  if (!MANAGERS.includes(program) && !isNodeRun) return [];

  const request = isNodeRun
    ? { operands: ["run", ...args.slice(1)], folder: cwd, members: [], skipsHooks: true }
    : readRequest(program, args, cwd);

  if (!request) return [];

  const packages = packagesOf(request, files);
  const scripts = packages.flatMap((found) => launchesIn(found, program, request, files));
  return scripts.length > 0 ? scripts : programOf(program, request, packages);
};

/** pnpm, yarn and bun run the program of that name where there is no script. Only pnpm's `run` does not. */
function programOf(manager: string, { operands, folder }: Request, packages: Package[]): Launch[] {
  const [command = "", ...rest] = operands;
  if (!/^(pnpm|yarn|bun)$/.test(manager) || (manager === "pnpm" && RUN.test(command))) return [];

  // `yarn npm` is a command of Yarn's own, and `bun` runs a file itself.
  const [name = "", ...args] = scriptOf(manager, command, rest);
  if (!/^\w[\w-]*$/.test(name) || /^(test|start|npm)$/.test(name)) return [];

  const code = shellLine(name, args[0] === "--" ? args.slice(1) : args);
  const folders = packages.length > 0 ? packages.map((found) => found.folder) : [folder];
  return folders.map((cwd) => ({ source: manager, names: [], code, cwd, isProgram: true }));
}

function readRequest(manager: string, args: string[], cwd: string): Request | undefined {
  // npm takes its options from anywhere before `--`. The others hand what follows a script's name to the script.
  const isNpm = manager === "npm";
  const valued = isNpm ? `${VALUED} -w` : VALUED;
  const first = options(
    args.map((arg) => (arg === "-ws" ? "--workspaces" : arg)),
    valued,
    !isNpm,
  );
  const isRun = !isNpm && RUN.test(first.operands[0] ?? "");
  const second = options(isRun ? first.operands.slice(1) : [], valued, true);

  const has = (flags: string): boolean => first.has(flags) || second.has(flags);
  const values = (flags: string): string[] => [...first.values(flags), ...second.values(flags)];
  if (has("-h --help")) return undefined;

  // The step's own folder already follows an option that comes first.
  const leading = options(args, VALUED, true).values(FOLDER_FLAGS);
  const moved = leading.length > 0 ? undefined : values(FOLDER_FLAGS).at(-1);

  const request: Request = {
    operands: isRun ? ["run", ...second.operands] : first.operands,
    folder: resolve(cwd, moved ?? "."),
    members: values(`-F --filter --workspace${isNpm ? " -w" : ""}`),
    skipsHooks: has("--ignore-scripts"),
  };
  if (request.members.length === 0 && has("-r --recursive --workspaces")) request.members = ["*"];

  const [command, member = "", ...rest] = request.operands;
  if (manager !== "yarn") return request;
  if (command === "workspace") return { ...request, members: [member], operands: rest };
  if (command !== "workspaces") return request;

  const foreach = options(rest, "--include --exclude --from -j --jobs", true);
  const included = foreach.values("--include --from");
  const operands = member === "foreach" ? foreach.operands : [member, ...rest];
  return { ...request, members: included.length > 0 ? included : ["*"], operands };
}

function packagesOf({ folder, members }: Request, files: ProjectFiles): Package[] {
  const above = files.foldersUp(folder);

  if (members.length === 0) {
    const nearest = above.find((each) => files.read(join(each, "package.json")) !== undefined);
    return nearest === undefined ? [] : readPackage(nearest, files);
  }

  for (const top of above) {
    const all = workspaceMembers(top, ".").flatMap((member) => readPackage(resolve(top, member), files));
    if (all.length > 0) return all.filter((member) => isSelected(member, members, [folder, top]));
  }
  return [];
}

/** pnpm's `...`, which adds a package's dependencies or dependents, is read as the package alone. */
function isSelected({ name, folder }: Package, selectors: string[], bases: string[]): boolean {
  const fits = (selector: string): boolean => {
    const pattern = selector.replace(/^!?(\.\.\.\^?)?\{?|\}?(\^?\.\.\.)?$/g, "");
    const isNamed = [name, name.replace(/^@[^/]*\//, "")].some((each) => matchesWildcard(each, pattern));

    return isNamed || bases.some((base) => matchesWildcard(folder, resolve(base, pattern)));
  };

  const wanted = selectors.filter((selector) => !selector.startsWith("!"));
  const unwanted = selectors.filter((selector) => selector.startsWith("!"));
  return (wanted.length === 0 || wanted.some(fits)) && !unwanted.some(fits);
}

function readPackage(folder: string, files: ProjectFiles): Package[] {
  try {
    const { name, scripts } = JSON.parse(files.read(join(folder, "package.json")) ?? "");
    const entries = Object.entries(isJsonObject(scripts) ? scripts : {});
    const texts = entries.filter((entry): entry is [string, string] => typeof entry[1] === "string");

    return [{ folder, name: String(name ?? ""), scripts: new Map(texts.filter(([, text]) => text.trim() !== "")) }];
  } catch {
    // The manager runs nothing from a manifest that does not parse.
    return [];
  }
}

function launchesIn({ folder, scripts }: Package, manager: string, request: Request, files: ProjectFiles): Launch[] {
  const manifest = files.nameOf(join(folder, "package.json"));
  const [command = manager === "yarn" ? "install" : "", ...rest] = request.operands;
  const [name, ...args] = scriptOf(manager, command, rest);

  if (name === undefined) {
    const hooks = request.skipsHooks ? [] : lifecycleOf(manager, command, rest);

    return hooks.flatMap((hook) => {
      const code = scripts.get(hook);
      return code
        ? [{ source: `the "${hook}" script of ${manifest}`, names: [`${manager} ${command}`], code, cwd: folder }]
        : [];
    });
  }

  const text = scripts.get(name);
  if (text === undefined) return [];

  // Yarn 2 and later, which keep their settings in this file, run no `pre` or `post` scripts.
  const isModernYarn =
    manager === "yarn" && files.foldersUp(folder).some((each) => files.read(join(each, ".yarnrc.yml")) !== undefined);
  const hook = (prefix: string): string[] =>
    scripts.has(prefix + name) && !request.skipsHooks && !isModernYarn
      ? [shellLine(`${manager} run`, [prefix + name])]
      : [];

  const main = shellLine(text, args[0] === "--" ? args.slice(1) : args);
  const code = inSequence([...hook("pre"), main, ...hook("post")]);
  const names = MANAGERS.flatMap((each) => [`${each} ${name}`, `${each} run ${name}`]);

  return [{ source: `the "${name}" script of ${manifest}`, names, code, cwd: folder }];
}

/** The script's name and its arguments. Empty when the command is one of the manager's own. */
function scriptOf(manager: string, command: string, rest: string[]): string[] {
  if (RUN.test(command)) return rest;
  if (/^(t|tst)$/.test(command) && /npm$/.test(manager)) return ["test", ...rest];
  if (manager === "npm") return /^(test|start|stop|restart)$/.test(command) ? [command, ...rest] : [];

  return OWN_COMMANDS.has(command) || MORE_OWN_COMMANDS[manager]?.includes(command) ? [] : [command, ...rest];
}

function lifecycleOf(manager: string, command: string, rest: string[]): string[] {
  const hasOperand = rest.some((arg) => !arg.startsWith("-"));
  if (rest.includes("--ignore-scripts")) return [];

  if (/^(i|ci|install)$/.test(command)) return hasOperand ? [] : (LIFECYCLES.install ?? []);
  if (command === "version" && !hasOperand && manager !== "yarn") return [];
  return Object.hasOwn(LIFECYCLES, command) ? (LIFECYCLES[command] ?? []) : [];
}

/** npm-run-all and its short forms take patterns of script names. */
function severalScripts(args: string[], cwd: string, files: ProjectFiles): Launch[] {
  const request: Request = { operands: [], folder: cwd, members: [], skipsHooks: false };
  const patterns = args.filter((arg) => !arg.startsWith("-")).map((arg) => arg.split(" ", 1)[0] ?? "");

  return packagesOf(request, files).flatMap((found) =>
    [...found.scripts.keys()]
      .filter((name) => patterns.some((pattern) => matchesWildcard(name, pattern)))
      .flatMap((name) => launchesIn(found, "npm", { ...request, operands: ["run", name] }, files)),
  );
}

/** Each argument of concurrently is a command, or a script's name after `npm:`. */
function concurrentCommand(arg: string, cwd: string, files: ProjectFiles): Launch[] {
  const [, script] = /^(?:npm|pnpm|yarn|bun):(.+)/.exec(arg) ?? [];
  if (script) return severalScripts([script], cwd, files);

  return /^\w.* /.test(arg) ? [{ source: "concurrently", names: [], code: arg, cwd }] : [];
}
