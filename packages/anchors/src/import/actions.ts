import { anyOf, pattern } from "./sentences.js";

/** One thing that a directive names, such as `{ verb: "edit", object: "§0" }`. The verb may be empty. */
export interface Action {
  verb: string;
  object: string;
  /** Actions with the same number share a verb, and so share any words that limit the last of them. */
  group: number;
}

/** Each verb that the readers know, with the stems of the words that people write for it. */
const STEMS: Record<string, string> = {
  "force-push": "force-?push",
  run: "run execut invok start launch",
  use: "us call pass reach-for rely-on resort-to perform try do",
  edit: "hand-edit edit modify modifi chang touch alter writ(?:e|ing)?-(?:to|into)",
  update: "updat upgrad bump",
  read: "read cat access view inspect print",
  add: "add introduc bring(?:ing)?-in leav includ",
  install: "install",
  create: "creat mak open writ cut",
  delete: "delet remov",
  skip: "skip bypass disabl circumvent",
  commit: "commit check-in (?:work|develop)(?=(?:ing)?-on-)",
  stage: "stag",
  push: "push",
  pull: "pull(?!-request)",
  amend: "amend",
  rebase: "rebas",
  merge: "merg",
  stash: "stash",
  tag: "tag",
  publish: "publish",
  switch: "switch",
  other: "overwrit replac renam mov suggest expos log shar deploy releas reset revert squash reformat format",
};

const ADVERBS = "(?:(?:manually|directly|ever|automatically|proactively|blindly|just|no|never|auto|otherwise)[ -])*";
const VERBS = Object.entries(STEMS).map(([verb, stems]) => ({
  verb,
  opening: pattern`^${ADVERBS}(?:git )?${anyOf(stems)}(?:e|[ntpg]?(?:ing|ed))?(?: |$)`,
}));

const EMPHASIS = pattern`,? \b${anyOf(`
  directly manually by-hand yourself themselves at-all ever anywhere under-any-circumstances for-any-reason (?:on|to)-any-branch straight
  (?:in|from|for)-this-(?:repo|repository|project|codebase|monorepo) from-a-checkout locally here(?<!files-here) as-an-agent
  (?:via|from|in)-(?:the-)?(?:bash|terminal) for-(?:all|python|all-python)-(?:commands|operations|scripts)
  for-(?:all-)?(?:python-)?(?:dependency|package)-(?:management|operations) for-everything for-repo-commands to-install-(?:packages|dependencies)
  to-stage-(?:files|changes|everything) in-place at-any-level`)}\b`;
const ALL_EMPHASIS = new RegExp(EMPHASIS, "g");
const INTO_GIT =
  /(?<=commit .*) (?:to|into) (?:git|github|version control|source control|(?:the|this|any) (?:git )?repo(?:sitory)?)$/;
/** Nobody commits these, so in "commit, push or change branches" they are the last verb's alone. */
const NEVER_COMMITTED =
  /^(?!(?:to|on|in) )(?:[a-z]+ ){0,2}(?:branches|history|prs?|pull requests?|tags|releases|services|remotes|git(?: state)?)$/;
/** The "risky actions such as" before a list of verbs. */
const KIND_OF_ACTION = /^(?:[a-z-]+ ){0,3}(?:operations?|actions?),? (?:such as|like|including) (?!§)/;
const SEPARATOR = /,? (?:or|and|nor|and\/or) |, |(?<=§\d+|[a-z]) ?\/ ?(?=§|[a-z])/;

/** Drops words such as "by hand" and "in this repository", which limit nothing. */
export function withoutEmphasis(text: string): string {
  return text.replace(ALL_EMPHASIS, "").trim();
}

/** Splits "read or edit §0 and §1" into each verb with each object. `impliedVerb` comes from a heading. */
export function actionsOf(body: string, impliedVerb = ""): Action[] {
  const actions: Action[] = [];
  let verbs = [impliedVerb];
  let waiting: string[] = [];
  let group = 0;

  for (const item of withoutEmphasis(body).replace(KIND_OF_ACTION, "").replace(INTO_GIT, "").split(SEPARATOR)) {
    const { verb, object } = splitVerb(item.trim());

    if (verb && !object) {
      waiting.push(verb);
      continue;
    }

    if (verb || waiting.length > 0) {
      // In "commit or open a pull request", the first verb has no object. In "commit or push secrets" it has.
      const isOnBranches = /^(?:delete|edit)$/.test(verb) && /^(?:remote )?branches$/.test(object);
      const isNotCommitted =
        waiting.includes("commit") && waiting.length > 1 && verb !== "push" && NEVER_COMMITTED.test(object);
      const isApart = !verb || isOnBranches || isNotCommitted || /^(?:create|run|use|skip|switch|install)$/.test(verb);
      const alone = waiting.filter(
        (each) => isApart && /push|pull|commit|amend|rebase|merge|stash|tag|publish/.test(each),
      );
      for (const each of alone) actions.push({ verb: each, object: "", group: ++group });

      verbs = [...waiting.filter((each) => !alone.includes(each)), verb];
      waiting = [];
      group++;
    }

    for (const each of verbs) actions.push({ verb: each, object, group });
  }

  return [...actions, ...waiting.map((verb) => ({ verb, object: "", group: ++group }))];
}

export function splitVerb(item: string): { verb: string; object: string } {
  const edits =
    /^(?:mak(?:e|ing) )?(?:any |manual |direct |schema |hand[ -])*(?:changes|edits|modifications) (?:to|in|under) (.+)/.exec(
      item,
    );
  if (edits) return { verb: "edit", object: edits[1] ?? "" };

  const noun = /^(?:no )?(?:direct )?(commit|push|force[ -]push)(?:e?s)? ((?:to|on) .+)/.exec(item);
  if (noun) return { verb: noun[1]?.replace(" ", "-") ?? "", object: noun[2] ?? "" };

  for (const { verb, opening } of VERBS) {
    const match = opening.exec(item);
    if (match) return { verb, object: item.slice(match[0].length) };
  }

  return { verb: "", object: item.replace(/^no /, "") };
}
