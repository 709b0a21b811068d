import type { Rule } from "@idumb/core";
import type { Action } from "./actions.js";
import { OPTIONS, phraseOf, spellingsOf } from "./phrases.js";
import { anyOf, pattern, spansIn, type Wording } from "./sentences.js";
import { canBeCommand, commandGlob, isLikelyCommand, isProgram } from "./spans.js";
import { trailerRuleOf } from "./trailers.js";

const BEFORE = anyOf(
  `the a an any bare plain raw direct manual global system with via using destructive git commands? like such-as`,
);
const AFTER = anyOf(`commands? cli invocations? flags? options? scripts? package-manager on-commits on-a-commit`);
const NAMED = pattern`^(?:${BEFORE} )*(§\d+|[a-z][a-z\d-]*(?: install| publish| stash| add)?)(?: ${AFTER})*$`;
/** "To discard work" says what for. "To the staging server" says where, which limits the ban. */
const PURPOSE =
  /(?<=§\d+(?: flag)?) to (?!(?:the|an?|any|my|your|main|master|prod\w*|staging|origin|upstream|remote|shared|protected|other)\b)[a-z]+ .+/;
const EXAMPLE = /^(?:(?!(?:in|on|for|against|from) )[a-z-]+ )+(?:such as|like|including) (?=§)/;
const MEANS = /^([a-z -]*?) ?\b(?:with|via|using) (?:such as )?(§\d+)(?: flag| on a commit)?$/;
/** The whole of a job, so that the command which does it has no other use. */
const WHOLE_JOB =
  /^(?:the |a |any )?(?:(?:dev |development )?servers?|packages|dependencies|deps|versions?|tests|app)$/;
const BRANCH = /^(?:main|master|develop|devel|dev|trunk|staging|production|release|canary|next)$/;
const EVERYDAY_WORD =
  /^(?:make|just|go|task|next|find|kill|sleep|bundle|mix|black|node|cat|fly|swift|dart|python|bash)$/;

/** Reads an action as a ban on commands. */
export function commandRuleOf(action: Action, wording: Wording): Rule | undefined {
  const { verb, object } = action;

  const phrase = phraseOf(verb, object);
  if (phrase) return { denyCommands: [...phrase.commands], except: [...(phrase.except ?? [])] };

  return (
    branchRuleOf(action, wording) ??
    trailerRuleOf(action, wording) ??
    namedRuleOf({ ...action, object: withoutGloss(action, wording) }, wording) ??
    optionRuleOf(action, wording) ??
    meansRuleOf(action, wording)
  );
}

/** Drops the words that only explain a command: its kind before "such as", and what it is for. */
function withoutGloss({ verb, object }: Action, wording: Wording): string {
  const [span = ""] = spansIn(object, wording);

  // "Never use `git checkout` to undo an edit" leaves its other uses alone.
  const hasOneUse = /(?:^| )-|^git (?:clean|stash)$|^\S+ \S+ /.test(span) || (verb === "run" && span.includes(" "));
  const named = object.replace(EXAMPLE, "");
  return hasOneUse ? named.replace(PURPOSE, "") : named;
}

/** A command and its option in two spans, in either order. */
function optionRuleOf({ verb, object }: Action, wording: Wording): Rule | undefined {
  if (
    !/^(?:run|use|add|)$/.test(verb) ||
    !/^(?:the )?§\d+(?: flag)? (?:with|to|on) (?:the )?§\d+(?: flag)?$/.test(object)
  )
    return undefined;

  const spans = spansIn(object, wording);
  const option = spans.find((span) => span.startsWith("-"));
  const command = spans.find(isLikelyCommand);
  return option && command ? banOf(`${command} ${option}`) : undefined;
}

/** "Do not start the server with §0", whatever the verb. */
function meansRuleOf({ verb, object }: Action, wording: Wording): Rule | undefined {
  const [, job = "", mark = ""] = MEANS.exec(object) ?? [];
  const [span = ""] = spansIn(mark, wording);

  const commands = OPTIONS.get(span);
  if (commands && verb === "skip") return { denyCommands: [...commands] };
  if (!isLikelyCommand(span)) return undefined;

  if (verb === "skip" ? !span.includes(" -") : !WHOLE_JOB.test(job)) return undefined;
  if (verb === "add" && span.endsWith(" install")) return banOf(`${span} ?*`);
  if (span.includes(" ")) return banOf(span);
  return /^(?:install|add)$/.test(verb) ? banOf(`${span} install`) : undefined;
}

function namedRuleOf({ verb, object }: Action, wording: Wording): Rule | undefined {
  const isWithOption = /^(?:commit|push)$/.test(verb) && /^(?:with|using) §/.test(object);

  const name = NAMED.exec(object)?.[1];
  if (!name || !(isWithOption || /^(?:run|use|)$/.test(verb))) return undefined;

  const [span] = spansIn(name, wording);
  if (span === undefined) {
    const isTool = isProgram(name.split(" ")[0] ?? "") && !EVERYDAY_WORD.test(name);
    return isTool ? banOf(name) : undefined;
  }

  if (isWithOption && span.startsWith("-")) return banOf(`git ${verb} ${span}`);

  const commands = OPTIONS.get(span);
  if (commands) return { denyCommands: [...commands] };
  if (/^(?:push|reset|commit|clean) -/.test(span)) return banOf(`git ${span}`);

  const isRun = verb === "run" ? canBeCommand(span) : isLikelyCommand(span);
  return isRun ? banOf(span, /\b(?:bare|plain)\b/.test(object) && span.includes(" ")) : undefined;
}

/** `isExact` leaves the command alone when it has further arguments. */
export function banOf(command: string, isExact = false): Rule | undefined {
  const glob = commandGlob(command);

  // Without its variable, or with any text for its placeholder, the ban would be wider than what was written.
  if (/^[A-Z_]+=/.test(command) || /^(?:\S+|git checkout) \?\*$/.test(glob)) return undefined;

  // The star of `git add *` is the shell's. As a glob it would stand for any file.
  if (/^(?:rm|git add|chmod|chown) (?:\S+ )*[.~/]*\*$/.test(glob)) return undefined;

  const readers = glob === "git stash" ? ["git stash list", "git stash show"] : [];
  const spellings = spellingsOf(glob);
  const except = isExact ? [glob, ...spellings].map((each) => `${each} ?*`) : readers;
  return { denyCommands: [glob.replace(/^(curl|wget) \|/, "$1 * |"), ...spellings], except };
}

/** "Push to main", and the "master" of "push to main or master". */
function branchRuleOf({ verb, object }: Action, wording: Wording): Rule | undefined {
  const place =
    /^(?:(?:changes |code |anything )?(?:to|on|onto|into) )?(?:the )?(§\d+|[a-z]+)(?: branch(?:es)?)?(?: to (?:the )?remote)?$/.exec(
      object,
    )?.[1];
  const branch = spansIn(place ?? "", wording)[0]?.replace(/^origin\//, "") ?? place ?? "";
  if (!BRANCH.test(branch)) return undefined;

  if (verb === "commit") return { denyCommands: ["git commit"], onBranch: [branch] };
  if (verb === "push") return { denyCommands: [`git push * ${branch}`, `git push *:${branch}`] };
  if (verb !== "force-push") return undefined;

  return {
    denyCommands: [
      `git push --force* * ${branch}`,
      `git push -f * ${branch}`,
      `git push * ${branch} --force*`,
      `git push * ${branch} -f`,
    ],
  };
}
