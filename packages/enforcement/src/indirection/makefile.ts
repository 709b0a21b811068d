// Reads the plain part of a makefile: variables, explicit rules, `include`, `ifeq` and `ifdef`.

const MAX_NESTING = 10;
const MAX_EXPANSIONS = 20_000;
const MAX_VALUE = 20_000;
const MAX_INCLUDES = 20;
const ASSIGNMENT = /^(?:(?:export|override) +)*([\w.-]+)[ \t]*(:{1,3}=|[?+!]?=)[ \t]*(.*)$/s;
/** The targets, up to the first colon that has no backslash before it, and what follows. */
const RULE = /^(.*?)(?<!\\)::?(.*)$/s;
const CONDITION = /^(else[ \t]+)?(ifn?(?:eq|def))\b[ \t]*(.*)$/s;
/** Stands for what only make can work out, such as a function's result. The shell reads it as not known. */
const UNKNOWN = "$(make-function)";

export interface Target {
  prerequisites: string[];
  /** The lines as written, without their tab. */
  recipe: string[];
  /** Those that are set for this target alone, as in `deploy: STAGE = prod`. */
  variables: Map<string, string>;
}

export class Makefile {
  readonly targets = new Map<string, Target>();
  private readonly variables = new Map([
    ["MAKECMDGOALS", UNKNOWN],
    ["RM", "rm -f"],
    ["CURDIR", "."],
  ]);
  private expansions = 0;
  private includes = 0;

  /** `overrides` come from the command line, and win over the file. */
  constructor(
    private readonly read: (name: string) => string | undefined,
    private readonly overrides: ReadonlyMap<string, string>,
    private readonly environment: Readonly<Record<string, string>>,
  ) {}

  get defaultGoal(): string | undefined {
    return this.expand("$(.DEFAULT_GOAL)").trim() || [...this.targets.keys()].find((name) => !/^\.[^/]*$|%/.test(name));
  }

  /** Fills in variables. `local` holds those of one rule, such as `@`. */
  expand(text: string, local: Record<string, string> = {}, depth = 0): string {
    let result = "";
    let at = 0;

    for (let start = text.indexOf("$"); start >= 0; start = text.indexOf("$", at)) {
      if (depth > MAX_NESTING || result.length > MAX_VALUE || ++this.expansions > MAX_EXPANSIONS) return UNKNOWN;

      const end = endOfReference(text, start);
      const name = end - start > 2 ? text.slice(start + 2, end - 1) : text.charAt(start + 1);
      result += text.slice(at, start) + this.valueOf(name, local, depth);
      at = end;
    }
    return result + text.slice(at);
  }

  add(text: string): void {
    // For each open conditional: whether its lines count now, and whether a branch of it has been taken.
    const conditions: { isOn: boolean; wasTaken: boolean }[] = [];
    let current: Target[] = [];
    let definition: { name: string; lines: string[] } | undefined;

    for (const raw of text.replace(/\\\n\t?/g, " ").split("\n")) {
      const isOn = conditions.at(-1)?.isOn ?? true;
      const line = (raw.split("#", 1)[0] ?? "").trim();

      if (definition && line === "endef") {
        if (isOn) this.variables.set(definition.name, definition.lines.join("\n"));
        definition = undefined;
      } else if (definition) {
        definition.lines.push(raw);
      } else if (raw.startsWith(this.variables.get(".RECIPEPREFIX")?.[0] ?? "\t") && current.length > 0) {
        for (const target of isOn ? current : []) target.recipe.push(raw.slice(1));
      } else if (line === "endif") {
        conditions.pop();
      } else if (line === "else" || CONDITION.test(line)) {
        const [, isElse = line === "else", kind, test = ""] = CONDITION.exec(line) ?? [];
        const wasTaken = isElse ? (conditions.pop()?.wasTaken ?? true) : !isOn;
        const holds = !wasTaken && (kind === undefined || this.holds(kind, test));

        // A branch that may hold counts, and so do the branches after it.
        conditions.push({ isOn: holds !== false, wasTaken: wasTaken || holds === true });
      } else if (line.startsWith("define ")) {
        definition = { name: line.split(/[\s:=]+/)[1] ?? "", lines: [] };
      } else if (isOn && line !== "") {
        current = this.addLine(line);
      }
    }
  }

  /** Gives the targets that the next recipe lines belong to. */
  private addLine(line: string): Target[] {
    const [, name, operator = "", value = ""] = ASSIGNMENT.exec(line) ?? [];
    if (name !== undefined) {
      this.assign(name, operator, value);
      return [];
    }

    if (/^[-s]?include\s/.test(line)) {
      for (const file of wordsOf(this.expand(line)).slice(1)) {
        if (++this.includes <= MAX_INCLUDES) this.add(this.read(file) ?? "");
      }
      return [];
    }

    const [head = "", ...inline] = line.split(";");
    const [, names, needs = ""] = RULE.exec(this.expand(head)) ?? [];
    if (names === undefined) return [];

    const targets = wordsOf(names).map((each) => this.targetNamed(each));
    const [, variable, sign, text = ""] = ASSIGNMENT.exec(needs.trim()) ?? [];
    if (variable !== undefined) {
      const isAppended = sign === "+=";
      const whole = isAppended ? `${this.valueOf(variable, {}, 0)} ${text}` : text;
      for (const target of targets) target.variables.set(variable, sign === "!=" ? UNKNOWN : whole);
      return [];
    }

    for (const target of targets) {
      target.prerequisites.push(...wordsOf(needs));
      if (inline.length > 0) target.recipe.push(inline.join(";"));
    }
    return targets;
  }

  private targetNamed(name: string): Target {
    const target = this.targets.get(name) ?? { prerequisites: [], recipe: [], variables: new Map() };

    this.targets.set(name, target);
    return target;
  }

  private assign(name: string, operator: string, value: string): void {
    const earlier = this.variables.get(name) ?? this.environment[name];
    if (operator === "?=" && earlier !== undefined) return;

    if (operator === "+=") this.variables.set(name, `${earlier ?? ""} ${value}`);
    else if (operator === "!=") this.variables.set(name, UNKNOWN);
    else if (operator.startsWith(":")) this.variables.set(name, this.expand(value).replaceAll("$", "$$$$"));
    else this.variables.set(name, value);
  }

  private valueOf(name: string, local: Record<string, string>, depth: number): string {
    if (name === "$") return "$";
    if (/[\s:$]/.test(name) || `$(${name})` === UNKNOWN) return UNKNOWN;
    if (Object.hasOwn(local, name)) return local[name] ?? "";

    const value = this.overrides.get(name) ?? this.variables.get(name) ?? this.environment[name] ?? "";
    return this.expand(String(value), local, depth + 1);
  }

  /** Undefined when only make can tell. */
  private holds(kind: string, test: string): boolean | undefined {
    const isNegated = kind.startsWith("ifn");
    if (kind.endsWith("def")) return (this.expand(`$(${test})`) !== "") !== isNegated;

    const expanded = this.expand(test);
    if (expanded.includes(UNKNOWN)) return undefined;

    const sides = test.startsWith("(") ? expanded.slice(1, -1).split(",") : wordsOf(expanded);
    const [left, right] = sides.map((side) => side.trim().replace(/^["']|["']$/g, ""));
    return (left === right) !== isNegated;
  }
}

function wordsOf(text: string): string[] {
  return text.replaceAll("\\:", ":").split(/\s+/).filter(Boolean);
}

/** The index after `$x`, `$(…)` or `${…}`. */
function endOfReference(text: string, start: number): number {
  const opener = text.charAt(start + 1);
  if (opener !== "(" && opener !== "{") return start + 2;

  const closer = opener === "(" ? ")" : "}";
  let open = 0;
  for (let at = start + 1; at < text.length; at++) {
    if (text[at] === opener) open++;
    if (text[at] === closer && --open === 0) return at + 1;
  }
  return text.length;
}
