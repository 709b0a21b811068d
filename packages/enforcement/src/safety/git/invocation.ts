import type { Act } from "../../gate/call.js";
import { options } from "../../shell/rule.js";
import { GIT_VALUED } from "../../shell/table/git.js";
import { isUnknown } from "./arguments.js";

/** One start of git, with the options before the subcommand read. */
export interface Invocation {
  subcommand: string;
  args: string[];
  /** Undefined when the line does not tell which repository is meant. */
  cwd: string | undefined;
  /** The variables that choose the repository and say how pathspecs are read. None of them runs a program. */
  location: Record<string, string>;
  /** The settings that the line gives, by lower-case key. They are read, and never passed on to git. */
  settings: Map<string, string>;
  environment: Record<string, string>;
  input: string | undefined;
}

const PATHSPEC_MODES = ["literal", "glob", "noglob", "icase"];

function splitSetting(setting: string): [key: string, value: string] {
  const [key = "", ...value] = setting.split("=");
  return [key, value.length > 0 ? value.join("=") : "true"];
}

/** See ENVIRONMENT in git-config(1). `GIT_CONFIG_PARAMETERS` is how git hands `-c` to its children. */
function settingsIn(environment: Record<string, string>): [key: string, value: string][] {
  const numbered = Object.entries(environment)
    .filter(([name]) => /^GIT_CONFIG_KEY_\d+$/.test(name))
    .map(([name, key]): [string, string] => [key, environment[name.replace("KEY", "VALUE")] ?? ""]);
  const parameters = environment.GIT_CONFIG_PARAMETERS?.match(/'[^']*'(='[^']*')?/g) ?? [];

  return [...numbered, ...parameters.map((parameter) => splitSetting(parameter.replaceAll("'", "")))];
}

/** Undefined for a step that does not run git. */
export function readInvocation({ words, cwd, environment = {}, input }: Act): Invocation | undefined {
  const [program = "", ...rest] = words;
  if (program !== "git" && !program.startsWith("git-")) return undefined;

  const args = program === "git" ? rest : [program.slice("git-".length), ...rest];
  const { operands, values, has } = options(args, GIT_VALUED, true);
  const [subcommand, ...subcommandArgs] = operands;
  if (subcommand === undefined || has("-h --help -v --version")) return undefined;

  const places = {
    GIT_DIR: values("--git-dir").at(-1) ?? environment.GIT_DIR,
    GIT_WORK_TREE: values("--work-tree").at(-1) ?? environment.GIT_WORK_TREE,
    GIT_INDEX_FILE: environment.GIT_INDEX_FILE,
  };
  const location: Record<string, string> = {};
  for (const [name, path] of Object.entries(places)) if (path) location[name] = path;
  for (const mode of PATHSPEC_MODES) {
    if (has(`--${mode}-pathspecs`)) location[`GIT_${mode.toUpperCase()}_PATHSPECS`] = "1";
  }

  const settings = [
    ...settingsIn(environment),
    ...values("--config-env")
      .map(splitSetting)
      .map(([key, variable]): [string, string] => [key, environment[variable] ?? `$${variable}`]),
    ...values("-c").map(splitSetting),
  ];

  return {
    subcommand,
    args: subcommandArgs,
    cwd: Object.values(location).some(isUnknown) ? undefined : cwd,
    location,
    settings: new Map(settings.map(([key, value]) => [key.toLowerCase(), value])),
    environment,
    input,
  };
}
