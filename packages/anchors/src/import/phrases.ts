import { anyOf, pattern } from "./sentences.js";

/** What plain words stand for. Each pattern is held to a verb of `actions.ts` and its object, without articles. */
export interface Phrase {
  words: RegExp;
  commands: readonly string[];
  except?: readonly string[];
}

const FORCE_PUSH = ["git push --force*", "git push -f"];
const NO_VERIFY = ["git commit --no-verify", "git push --no-verify"];
/** With these, `npm install` has arguments and still adds nothing. */
const INSTALL_OPTIONS = [
  "--legacy-peer-deps",
  "--omit*",
  "--prefix",
  "--no-*",
  "--ignore-scripts",
  "--force",
  "-g",
  "--silent",
];
const WORK = "(?: (?:changes|code|work|anything|files|commits|to git))?";
const PACKAGES = `(?:${anyOf("new external third-party production runtime additional extra npm")} )*(?:dependenc(?:y|ies)|deps|packages?|librar(?:y|ies))`;
const PULL_REQUEST = "(?:prs?|pull requests?)";
const HOOKS = "(?:git |pre-commit |commit |pre-push )*hooks?";

const PHRASES: readonly Phrase[] = [
  {
    words: /^(?:use )?force[ -]?push(?:es|ing)?(?: (?:to )?(?:pr branch(?:es)?|remote|origin))?$/,
    commands: FORCE_PUSH,
  },
  { words: pattern`^(?:commit${WORK}|(?:create )?(?:git )?commits?)$`, commands: ["git commit"] },
  {
    words: pattern`^(?:push${WORK}(?: to (?:remotes?|origin|github|remote repositor(?:y|ies)|upstream))?|pushes)$`,
    commands: ["git push"],
  },
  { words: pattern`^stage${WORK}$`, commands: ["git add"] },
  { words: /^amend(?: (?:existing |previous )?commits?)?$/, commands: ["git commit --amend"] },
  { words: /^pull$/, commands: ["git pull"] },
  { words: /^rebases?(?: (?:existing |previous )?commits)?$/, commands: ["git rebase"] },
  { words: pattern`^stash${WORK}$`, commands: ["git stash"], except: ["git stash list", "git stash show"] },
  { words: /^(?:use )?(?:hard|destructive)[ -]reset(?:s|ting)?$/, commands: ["git reset --hard"] },
  {
    words: /^(?:rewrit(?:e|ing) (?:git |commit )?history|(?:use )?(?:git )?history rewrit(?:es?|ing))$/,
    commands: ["git rebase", "git commit --amend", "git filter-*", ...FORCE_PUSH],
  },
  {
    words: /^(?:run |use )?destructive git (?:commands?|operations?|ops|actions?)$/,
    commands: ["git reset --hard", "git clean -f", "git checkout .", "git restore .", ...FORCE_PUSH],
  },
  { words: pattern`^skip (?:${HOOKS}|pre-commit(?: checks)?)$`, commands: NO_VERIFY },
  {
    words: /^(?:tag(?: releases?)?|create (?:git |release )?tags?|git tags)$/,
    commands: ["git tag ?*"],
    except: ["git tag -l", "git tag --list", "git tag --sort*", "git tag --contains"],
  },
  { words: /^create (?:to )?(?:new |git )*branch(?:es)?$/, commands: ["git checkout -b", "git switch -c"] },
  { words: /^push (?:git |release )?tags?$/, commands: ["git push --tags", "git push --follow-tags"] },
  { words: /^(?:create|use) (?:new |git )*worktrees?$/, commands: ["git worktree add"] },
  {
    words: /^run (?:another )?dev(?:elopment)? servers?$/,
    commands: ["npm run dev", "pnpm dev", "pnpm run dev", "yarn dev", "yarn run dev", "bun dev", "bun run dev"],
  },
  // "Change branches" arrives with the verb "edit".
  { words: /^(?:switch|edit) (?:to (?:new|other|another) |git )?branch(?:es)?$/, commands: ["git switch"] },
  { words: /^delete remote branch(?:es)?$/, commands: ["git push --delete", "git push -d"] },
  {
    words: /^(?:delete branch(?:es)?|branch deletions?)$/,
    commands: ["git branch -d", "git branch -D", "git push --delete"],
  },
  {
    words: /^(?:edit|update) git config(?:uration)?$/,
    commands: ["git config user.* ?*", "git config --global user.* ?*"],
  },
  { words: pattern`^create ${PULL_REQUEST}$`, commands: ["gh pr create"] },
  { words: pattern`^merge(?: (?:own )?${PULL_REQUEST})?$`, commands: ["gh pr merge"] },
  { words: /^merge branches$/, commands: ["git merge"], except: ["git merge --abort"] },
  { words: /^create (?:github )?issues?$/, commands: ["gh issue create"] },
  { words: /^create (?:github )?releases?$/, commands: ["gh release create"] },
  {
    words: /^publish(?: packages?)?(?: to npm)?$/,
    commands: ["npm publish", "pnpm publish", "yarn publish", "cargo publish", "twine upload"],
    except: ["* publish --dry-run"],
  },
  {
    words: pattern`^update ${PACKAGES}$`,
    commands: ["npm update", "pnpm update", "pnpm up", "yarn upgrade", "bun update", "cargo update", "poetry update"],
  },
  { words: /^delete files?$/, commands: ["rm", "git rm"] },
  { words: /^(?:run|use) (?:git(?: commands?| operations)?)$/, commands: ["git"] },
  {
    words: pattern`^(?:(?:add|install) ${PACKAGES}|edit (?:\w+'s )?dependencies|new ${PACKAGES})$`,
    commands: [
      "pnpm add",
      "yarn add",
      "bun add",
      "npm install ?*",
      "npm i ?*",
      "pnpm install ?*",
      "uv add",
      "poetry add",
      "cargo add",
      "go get",
    ],
    except: [...INSTALL_OPTIONS.flatMap((option) => [`npm install ${option}`, `npm i ${option}`]), "pnpm install -*"],
  },
];

export function phraseOf(verb: string, object: string): Phrase | undefined {
  const words = `${verb} ${object}`.replace(/\b(?:a|an|the|any|your) /g, "").trim();
  return PHRASES.find((phrase) => phrase.words.test(words));
}

/** Options that people name without their command. */
export const OPTIONS: ReadonlyMap<string, readonly string[]> = new Map([
  ["--no-verify", NO_VERIFY],
  ["--amend", ["git commit --amend"]],
  ["--no-gpg-sign", ["git commit --no-gpg-sign"]],
  ["--force-with-lease", ["git push --force-with-lease"]],
  ["--legacy-peer-deps", ["npm install --legacy-peer-deps"]],
]);

const SPELLINGS: ReadonlyMap<string, readonly string[]> = new Map([
  ["pip", ["pip3", "python* -m pip"]],
  ["pip install", ["pip3 install", "python* -m pip install"]],
  ["npm install", ["npm i"]],
  ["npm test", ["npm run test"]],
  ["git add -A", ["git add --all"]],
  ["git push --force", ["git push -f"]],
]);

const SCRIPT_CALL =
  /^(pnpm|yarn) (run )?(?!(?:run|install|i|add|remove|up|update|upgrade|publish|exec|dlx|link|audit)$)([a-z][\w:-]*)$/;

/** The other ways to write a command, which a ban on it means as well. */
export function spellingsOf(command: string): readonly string[] {
  const [, manager, run, script] = SCRIPT_CALL.exec(command) ?? [];
  if (!script) return SPELLINGS.get(command) ?? [];

  return [run ? `${manager} ${script}` : `${manager} run ${script}`];
}

/** The programs that write a file which nobody may edit by hand. */
export const WRITERS: readonly (readonly [RegExp, readonly string[]])[] = [
  [/lock\.(?:json|yaml)|(?:yarn|bun|\*)\.lock|package\.json|node_modules/, ["npm", "pnpm", "yarn", "bun"]],
  [/Cargo\.|\*\.lock|^target\b/, ["cargo"]],
  [/(?:uv|poetry|pdm|\*)\.lock|pyproject|\.venv/, ["uv", "poetry", "pdm"]],
  [/go\.(?:mod|sum)|^vendor\b/, ["go"]],
  [/composer\.|Gemfile|^vendor\b/, ["composer", "bundle"]],
];
