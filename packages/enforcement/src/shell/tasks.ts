// Judges a project's own task or script by its name, since the gate does not read what it runs.

import { CHECK, type Rule, UNKNOWN, type Verdict, writes } from "./rule.js";
import { hasMarks, list } from "./text.js";

/** Scripts such as `test:fixtures` and `test:writer` are named for their subject. */
const REWRITING_NAME = /(?<!pre|suf|post)fix(?!ture)|(?:write|update)(?!rs?\b)/i;
const REWRITING_FLAG = /^(-u$|--(fix|write|update|snapshot-update|bless))/;

/** With one of these, a test runner, a linter or a build tool writes snapshots, baselines, locks or its own settings. */
const REWRITING_OPTION =
  /^(--?update(-(snapshots?|goldens?|baseline|locks))?|--(init|bless|write-(locks|verification-metadata)|(force-)?regen(-all)?|suppress(-all|-rule)?|prune-suppressions|(migrate|generate)-(configuration|baseline)|createstub|snapshot-update)|-[PD]\S*(?:[uU]pdate|record)\w*)(=(?!false$|none$)|$)/;
const REWRITING_VARIABLE =
  /^(UPDATE(_(SNAP|GOLDEN|EXPECT|BASELINE|FIXTURE)\w*)?|(SNAPSHOTS?|GOLDEN|INSTA)_UPDATE|(\w+_)?BLESS|TRYBUILD|TRYCMD|REGENERATE\w*|(AUTO_?)?FIX|RECORD(_SNAPSHOTS?)?)$/;

const STARTS_AS_CHECK =
  /^((run|ci|unit|integration|e2e|smoke) )?(tests?|build|lint|checks?|typecheck|tsc|mypy|pyright|vet|clippy|eslint|pytest|spec|verify|validate|coverage)( |$)/;
const ENDS_AS_CHECK = / (check|lint|typecheck)$|^(unit|e2e|cov|ci|audit|security( (audit|scan))?)$/;
const OTHER_WORK =
  /\b(deploy|publish|(?<!^build )release|push|upload|install|clean|reset|seed|migrate|drop|generate|gen|bump|staged|apply|accept|approve|record|bless|commit)\b/;
const CHECK_SCRIPT = /(^|\/)((run[-_]?)?((all|unit)[-_])?(tests?|lint|typecheck)|tests?\/(all|run|run[-_]all))\.sh$/;
const FORMATS = /\b(format|fmt)\b/;

/** Programs in the shell's table whose names a project or a package may well give to a script of its own. */
const ALSO_A_SCRIPT = new Set(
  list(`test fmt export set unset clear help watch type read sort join diff stat tree file date time fold expand look top
    free host ping dig man dir wait exit local shift let seq yes jobs locate strings paste cut column groups id cal
    locale arch uptime less more command exec eval trap sleep continue break return declare dirs`),
);

export function isCheckName(name: string): boolean {
  if (hasMarks(name) || name.length > 200 || REWRITING_NAME.test(name) || /\.\w+$|\//.test(name)) return false;

  const words = name
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .toLowerCase()
    .replace(/[-_:]+/g, " ");
  if (OTHER_WORK.test(words) || (FORMATS.test(words) && !/\b(check|test)\b/.test(words))) return false;

  return STARTS_AS_CHECK.test(words) || ENDS_AS_CHECK.test(words);
}

/** Judges a task's name and the arguments that it is handed. */
export function judgeTask([name = "", ...args]: readonly string[]): Verdict {
  if (REWRITING_NAME.test(name) || args.some((arg) => REWRITING_FLAG.test(arg))) {
    return writes("runs a script that rewrites files");
  }
  return isCheckName(name) ? CHECK : { ...UNKNOWN, reason: "runs a package script" };
}

/** A script file is a check only under the plainest of names: a `build.sh` or a `test-deploy.sh` may do anything. */
export function judgeScriptFile([path = "", ...args]: readonly string[]): Verdict {
  const isCheck = CHECK_SCRIPT.test(path) && !hasMarks(path);
  const picksTests = args.every((arg) => /^(-[vq]|--verbose|[\w.-]*\/[\w./-]*)$/.test(arg));

  // In `deploy/test.sh`, the name is that of the place to deploy to.
  const isOtherWork = OTHER_WORK.test(path.split("/").at(-2) ?? "");

  return isCheck && picksTests && !isOtherWork ? CHECK : UNKNOWN;
}

/** Whether a check is told, by an option or a variable, to rewrite what it would otherwise compare. */
export function isToldToRewrite(args: readonly string[], variables: Readonly<Record<string, string>> = {}): boolean {
  const isSet = ([name = "", value = ""]: string[]): boolean =>
    REWRITING_VARIABLE.test(name) && !/^(0|false|no|)$/i.test(value);

  // Make and Xcode take variables among their arguments.
  const settings = args.filter((arg) => arg.includes("=")).map((arg) => arg.split("="));

  return args.some((arg) => REWRITING_OPTION.test(arg)) || [...settings, ...Object.entries(variables)].some(isSet);
}

/** For a runner that takes a script's name where it takes a program's: `pdm run test` is not the shell's `test`. */
export function orScript(startsProgram: Rule): Rule {
  return (args, input) => {
    const verdict = startsProgram(args, input);
    const [run] = verdict.runs ?? [];
    if (!run || !("words" in run)) return verdict;

    const [name = ""] = run.words;
    const isProgram = /^(tsc|mypy|pyright|eslint|pytest|coverage)$/.test(name);
    if (isCheckName(name) && !isProgram) return { ...judgeTask(run.words), folder: run.folder };

    // It may be the program after all, so that is followed too.
    return ALSO_A_SCRIPT.has(name) ? { ...judgeTask([name]), runs: [run] } : verdict;
  };
}
