// Finds the parts of a rule that can never match. Each test here is sure or stays silent, since a warning about a
// working rule teaches people to ignore warnings.

import { excerpt, type Rule } from "@idumb/core";
import { stopsExample } from "./examples.js";
import { commandGlobsOf, pathGlobsOf, type Spelling, valuesOf } from "./faults.js";

/** What a `*` is replaced by, to make short, long and nested examples of a glob. */
const FILLERS = ["", "zq", " zq", "zq/zq", "zq.zq zq"];

/** Why a rule, or one of its patterns, can never match, in whole sentences. */
export function deadPatternsOf(rule: Rule, spell: Spelling = String): string[] {
  const commands = commandGlobsOf(rule);
  const paths = pathGlobsOf(rule);
  const { denyContent = [], onBranch = [], require = [] } = rule;

  const isEmpty = commands.length + paths.length + denyContent.length === 0 && !rule.commitMessage;
  if (isEmpty) return ["The rule names nothing to stop."];

  const isExcepted = `is wholly covered by ${spell("except")}`;
  const hasNoFiles = rule.except?.some((glob) => /^(\*\*?|\*\*\/\*)$/.test(glob));
  const explain = (patterns: readonly string[], why: (pattern: string) => string | false | undefined): string[] =>
    patterns.flatMap((pattern) => {
      const reason = why(pattern);
      return reason ? `"${excerpt(pattern, 80)}" can never match: it ${reason}.` : [];
    });

  return [
    ...explain(commands, (glob) => deadCommand(glob) ?? (isAllExcepted(rule, "denyCommands", glob) && isExcepted)),
    ...explain(require, deadCommand),
    ...explain(paths, (glob) => deadPath(glob) ?? (isAllExcepted(rule, "denyPaths", glob) && isExcepted)),
    ...explain(
      valuesOf(rule, "in"),
      (glob) => deadPath(glob) ?? (isAllExcepted(rule, "denyPaths", glob) && isExcepted),
    ),
    ...explain(denyContent, (source) => deadExpression(source) ?? (hasNoFiles && isExcepted)),
    ...explain(onBranch, deadBranch),
  ];
}

function deadCommand(glob: string): string | undefined {
  return /^\^|\\s[+*]/.test(glob) ? "reads like a regular expression, and a glob has only * and ?" : undefined;
}

function deadPath(glob: string): string | undefined {
  if (glob.startsWith("!")) return "starts with !, which does not negate a glob here";
  if (/^\^|\\\.\w+\$$/.test(glob)) return "reads like a regular expression, and must be a glob";
  if (/^\.\.\//.test(glob)) return "starts with .., and a path outside the project must be absolute or start with ~";

  return undefined;
}

function deadExpression(source: string): string | undefined {
  const needsLineBreak = !/[|[(]/.test(source) && /(^|[^\\])\\n(?![?*{])/.test(source);

  return needsLineBreak ? "holds a line break, and lines are matched one at a time" : undefined;
}

function deadBranch(glob: string): string | undefined {
  if (glob.startsWith("refs/heads/")) return "starts with refs/heads/, which is no part of a branch's name";

  return /[\s~^:[\\]|\.\./.test(glob) ? "holds a character that git allows in no branch's name" : undefined;
}

/** Whether the exceptions let through every example of a glob that it would stop without them. */
function isAllExcepted({ except = [] }: Rule, field: "denyCommands" | "denyPaths", glob: string): boolean {
  if (except.length === 0) return false;

  const bare = { [field]: [glob] };
  const examples = FILLERS.map((filler) => glob.replace(/\*+/g, filler));
  const stopped = examples.filter((example) => stopsExample(bare, example));

  return stopped.length > 0 && !stopped.some((example) => stopsExample({ ...bare, except }, example));
}
