// Reads the plain part of a justfile: recipes, their attributes, aliases and variables.

/** A word, a quoted text or a bracket in a recipe's first line. */
const TOKEN = /(?:[^\s"'():#=]|\s*=\s*|"[^"]*"|'[^']*')+|[():#]/g;
const ASSIGNMENT = /^(?:(alias|export|set) +)?([\w-]+) *:=(.*)$/;
const MAX_HEADER = 2000;
const MAX_NESTING = 10;
/** Stands for what only just can work out. The shell reads it as not known. */
const UNKNOWN = "$(just-expression)";

/** The attributes that keep a recipe to some systems. */
const SYSTEMS: Record<string, boolean> = {
  linux: process.platform === "linux",
  macos: process.platform === "darwin",
  openbsd: process.platform === "openbsd",
  windows: process.platform === "win32",
  unix: process.platform !== "win32",
};

export interface Recipe {
  /** As written: `name`, `name="default"` or `*names`. */
  parameters: string[];
  /** The tokens after the colon. */
  dependencies: string[];
  attributes: string[];
  lines: string[];
}

export class Justfile {
  readonly recipes = new Map<string, Recipe>();
  readonly aliases = new Map<string, string>();
  /** Each variable's expression. It may name a variable that is set further down. */
  private readonly variables = new Map<string, string>();
  private hasPositionalArguments = false;

  /** `overrides` come from the command line, and win over the file. */
  constructor(
    text: string,
    private readonly overrides: ReadonlyMap<string, string>,
  ) {
    let current: Recipe | undefined;
    let attributes: string[] = [];

    for (const line of text.replace(/\\\n[ \t]*/g, "").split("\n")) {
      if (line.trim() === "" || line.startsWith("#")) continue;

      if (/^\s/.test(line)) {
        current?.lines.push(line.trim());
      } else if (line.startsWith("[")) {
        attributes.push(...attributesIn(line.slice(0, MAX_HEADER)));
      } else {
        current = this.addLine(line, attributes);
        attributes = [];
      }
    }
  }

  get defaultRecipe(): string | undefined {
    const recipes = [...this.recipes];
    const marked = recipes.find(([, { attributes }]) => attributes.includes("default"));

    return (marked ?? recipes[0])?.[0];
  }

  /** Whether the recipe's shell gets its arguments as `$1` and `$@`. */
  passesArguments({ attributes }: Recipe): boolean {
    return this.hasPositionalArguments || attributes.includes("positional-arguments");
  }

  /** Knows a quoted text, and the name of a parameter or a variable. */
  evaluate(expression: string, parameters: ReadonlyMap<string, string> = new Map(), depth = 0): string {
    const quoted = /^(?:"([^"]*)"|'([^']*)')(?:\s*#.*)?$/.exec(expression.trim());
    if (quoted) return quoted[1] ?? quoted[2] ?? "";

    const name = withoutComment(expression);
    if (name === "just_executable()") return "just";

    const given = parameters.get(name) ?? this.overrides.get(name);
    if (given !== undefined) return given;

    const assigned = this.variables.get(name);
    return assigned === undefined || depth > MAX_NESTING ? UNKNOWN : this.evaluate(assigned, undefined, depth + 1);
  }

  /** Gives the recipe that the next indented lines belong to. */
  private addLine(line: string, attributes: string[]): Recipe | undefined {
    if (/^set +positional-arguments\b/.test(line)) this.hasPositionalArguments = !/:= *false/.test(line);

    const [, keyword, name = "", value] = ASSIGNMENT.exec(line) ?? [];
    if (keyword === "alias") this.aliases.set(name, withoutComment(value ?? ""));
    else if (value !== undefined) this.variables.set(name, value);
    if (value !== undefined || !/^@?[a-z_]/i.test(line) || !runsOnThisSystem(attributes)) return undefined;

    const tokens: string[] = line.slice(0, MAX_HEADER).replace(/^@/, "").match(TOKEN) ?? [];
    const [head = "", ...rest] = tokens.includes("#") ? tokens.slice(0, tokens.indexOf("#")) : tokens;
    const colon = rest.indexOf(":");
    if (colon < 0) return undefined;

    const recipe = { parameters: rest.slice(0, colon), dependencies: rest.slice(colon + 1), attributes, lines: [] };
    this.recipes.set(head, recipe);
    return recipe;
  }
}

/** The names in `[linux, group("a")]`. */
function attributesIn(line: string): string[] {
  return withoutComment(line.replace(/"[^"]*"|'[^']*'/g, "")).match(/[\w-]+/g) ?? [];
}

function runsOnThisSystem(attributes: string[]): boolean {
  const systems = attributes.filter((name) => Object.hasOwn(SYSTEMS, name));
  return systems.length === 0 || systems.some((name) => SYSTEMS[name]);
}

function withoutComment(text: string): string {
  return (text.split("#", 1)[0] ?? "").trim();
}
