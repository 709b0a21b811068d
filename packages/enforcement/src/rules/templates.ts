import { type Act, type Place, readShell } from "../gate/call.js";
import { options } from "../shell/rule.js";
import { PARALLEL_VALUED } from "../shell/table/search.js";
import { singleQuoted } from "../shell/text.js";

const MAX_ITEMS = 20;
const MAX_DEPTH = 2;
const MAX_CODE = 10_000;
const PLACEHOLDER = /\{\d*[/.]{0,2}\}/g;

const filled = new WeakMap<Act, Act[]>();

/**
 * A step, and the steps of the command that it completes as it runs, as `xargs -I{} sh -c` and `parallel` do. The
 * shell's reader leaves those out, since it cannot vouch for them. They are enough to tell that a rule is broken.
 */
export function withTemplateSteps(act: Act, place: Place, depth = 0): Act[] {
  const known = filled.get(act);
  if (known) return known;

  const codes = depth < MAX_DEPTH ? codesOf(act).filter((code) => code.length <= MAX_CODE) : [];
  const inner = codes
    .slice(0, depth === 0 ? MAX_ITEMS : 1)
    .flatMap((code) => readShell("", code, { ...place, cwd: act.cwd ?? place.cwd }).acts)
    .filter(({ kind }) => kind !== "unreadable");

  const steps = [act, ...inner.flatMap((step) => withTemplateSteps(step, place, depth + 1))];
  filled.set(act, steps);
  return steps;
}

function codesOf({ words, kind, input = "" }: Act): string[] {
  const [program = "", ...args] = words;
  const lines = input.split(/[\n\0]/).filter(Boolean);

  if (program === "parallel") {
    const { operands, has } = options(args, PARALLEL_VALUED, true);
    if (has("--dry-run --dryrun")) return [];

    const end = operands.indexOf(":::");
    const template = operands.slice(0, end < 0 ? undefined : end).join(" ");
    const items = end < 0 ? lines : operands.slice(end + 1);
    return fill(template.search(PLACEHOLDER) < 0 ? `${template} {}` : template, items);
  }

  if (kind === "inline" && /^(eval|(ba|z|da|k)?sh)$/.test(program)) {
    const { operands, has } = options(args, "-o -O", true);
    const code = program === "eval" ? args.join(" ") : has("-c") && operands[0];
    return code ? [code, ...(code.includes("{}") ? fill(code, lines) : [])] : [];
  }

  if (program === "git" && args[0] === "submodule" && args.includes("foreach")) {
    return [options(args.slice(args.indexOf("foreach") + 1), "", true).operands.join(" ")];
  }

  const isFed = lines.length > 0 && words.includes("{}");
  return isFed ? fill(words.map(quoted).join(" "), lines) : [];
}

function fill(template: string, items: string[]): string[] {
  return items.slice(0, MAX_ITEMS).map((item) => template.replace(PLACEHOLDER, () => item));
}

function quoted(word: string): string {
  return word === "{}" ? word : singleQuoted(word);
}
