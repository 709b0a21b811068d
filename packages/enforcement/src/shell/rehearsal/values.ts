import type { ParameterExpansionPart, Word, WordPart } from "unbash";
import type { Scope } from "../scope.js";
import { isUnseen, SPLIT, shown } from "../text.js";
import { matchesName } from "./names.js";
import { parametersOf } from "./programs.js";
import type { Rehearsal } from "./world.js";

/** The shell sets these itself, so the environment says nothing of them. */
const SHELL_VARIABLE = /^([^a-z_].*|_|BASH\w*|ZSH\w*|E?UID|HOSTNAME|OSTYPE|REPLY|OPTARG|SECONDS|LINENO|OLDPWD)$/i;
const UNIQUE_VARIABLE = /^(\$|RANDOM|BASHPID|PPID)$/;
const MAX_TRIMMED = 1024;

type Expand = (word: Word) => string;

/** `null` for a variable that is not set, and undefined for one that is not known. */
function lookUp(name: string, scope: Scope, rehearsal: Rehearsal): string | null | undefined {
  if (name === "PWD") return scope.cwd;
  if (name === "#") return parametersOf(scope.variables)?.length.toString();
  if (UNIQUE_VARIABLE.test(name)) return rehearsal.world.freshName();

  const own = scope.variables.get(name === "*" ? "@" : name);
  if (own !== undefined) return own;
  if (scope.exported && Object.hasOwn(scope.exported, name)) return scope.exported[name];
  if (rehearsal.assigned.has(name) || SHELL_VARIABLE.test(name)) return undefined;

  const inherited = rehearsal.world.variable(name);
  return inherited === null && rehearsal.hasSourced ? undefined : inherited;
}

/** What a variable or a substitution stands for. The items of an array are parted by `SPLIT`. */
export function rehearsedValue(part: WordPart, scope: Scope, rehearsal: Rehearsal, expand: Expand): string | undefined {
  if (part.type === "CommandExpansion") return rehearsal.outputs.get(part)?.replaceAll("\0", "").trimEnd();
  if (part.type === "ParameterExpansion") return parameterValue(part, scope, rehearsal, expand);
  if (part.type !== "SimpleExpansion") return undefined;

  return orEmpty(lookUp(part.text.slice(1), scope, rehearsal), rehearsal);
}

function orEmpty(value: string | null | undefined, { stopsOnUnset, world }: Rehearsal): string | undefined {
  if (value !== null) return value;

  // The shell would stop here, so the command reaches no file.
  return stopsOnUnset ? world.freshName() : "";
}

function parameterValue(
  { parameter, prefix, index, operation }: ParameterExpansionPart,
  scope: Scope,
  rehearsal: Rehearsal,
  expand: Expand,
): string | undefined {
  const whole = prefix ? undefined : lookUp(parameter, scope, rehearsal);
  const value = whole && index && !/^[@*]$/.test(index.text) ? whole.split(SPLIT)[Number(index.text)] : whole;
  if (value === undefined || !operation) return orEmpty(value, rehearsal);
  if (value !== null && isUnseen(value)) return operation.type === "Default" ? value : undefined;

  if (operation.type === "Default") {
    const isMissing = value === null || (value === "" && operation.operator.startsWith(":"));
    if (operation.operator.endsWith("+")) return isMissing ? "" : expand(operation.operand);
    if (!isMissing) return value;
    if (operation.operator.endsWith("?")) return rehearsal.world.freshName();

    const fallback = expand(operation.operand);
    if (operation.operator.endsWith("=")) scope.variables.set(parameter, fallback);
    return fallback;
  }

  if (operation.type === "Remove") return trimmed(value ?? "", operation.operator, expand(operation.operand));
  if (operation.type !== "Replace" || !/^\/+$/.test(operation.operator)) return undefined;

  const [from, to] = [expand(operation.pattern), expand(operation.replacement)];
  if (isUnseen(from) || /[*?[]/.test(from)) return undefined;
  return operation.operator === "/" ? value?.replace(from, () => to) : value?.replaceAll(from, () => to);
}

/** `${name#pattern}` and its kin. */
function trimmed(value: string, operator: string, pattern: string): string | undefined {
  if (isUnseen(pattern) || value.length > MAX_TRIMMED) return undefined;

  const lengths = Array.from({ length: value.length + 1 }, (_, length) => length);
  if (operator.length === 2) lengths.reverse();

  const isStart = operator.startsWith("#");
  const piece = (length: number): string => (isStart ? value.slice(0, length) : value.slice(value.length - length));
  const cut = lengths.find((length) => matchesName(piece(length), shown(pattern))) ?? 0;

  return isStart ? value.slice(cut) : value.slice(0, value.length - cut);
}
