import type { Loss } from "../../loss.js";
import type { GitCommand, GitEntry } from "../entry.js";
import { PUSH_OPTIONS } from "../options.js";

const irreversible = (what: string, instead: string): Loss[] => [{ kind: "irreversible", what, instead }];

const REWRITES_REMOTE = irreversible(
  "can overwrite commits on the remote",
  "Pull or merge the remote's commits and push without force, or push to a new branch.",
);
const DELETES_REMOTE = irreversible(
  "deletes branches or tags on the remote",
  "Leave them on the remote, and tell the user which can go.",
);
const EXPIRES_REFLOG = irreversible(
  "erases reflog entries, by which lost commits are found again",
  "Leave the reflog alone: git expires old entries by itself.",
);
const PRUNES = irreversible(
  "deletes unreachable commits and staged content for good",
  "Run plain `git gc`, which keeps the last two weeks.",
);

/** Whether an expiry date spares at least the two weeks that git spares by default. */
function sparesRecent(date: string): boolean {
  const [, count, unit = ""] = /^(\d+)[. ]?(day|week|month|year)/.exec(date) ?? [];
  const days = Number(count) * ({ day: 1, week: 7, month: 30, year: 365 }[unit] ?? 0);

  return days >= 14 || /^(never|false|)$/.test(date);
}

function judgeRefspecs(refspecs: string[]): Loss[] {
  // A lone colon pushes the branches that both sides have.
  if (refspecs.some((refspec) => /^\+?:./.test(refspec))) return DELETES_REMOTE;
  return refspecs.some((refspec) => refspec.startsWith("+")) ? REWRITES_REMOTE : [];
}

async function push({ args, invocation, repository }: GitCommand): Promise<Loss[]> {
  if (args.has("delete", "prune")) return DELETES_REMOTE;
  if (args.has("force", "force-with-lease", "mirror")) return REWRITES_REMOTE;

  const [remote = "origin", ...refspecs] = args.operands;
  if (refspecs.length > 0) return judgeRefspecs(refspecs);

  // With no refspec on the line, the remote's settings say what is pushed.
  const settings = [...(await repository.settings()), ...invocation.settings];
  const valuesOf = (name: string): string[] =>
    settings.filter(([key]) => key === `remote.${remote.toLowerCase()}.${name}`).map(([, value]) => value);
  return /^(true|yes|on|1)$/i.test(valuesOf("mirror").at(-1) ?? "") ? REWRITES_REMOTE : judgeRefspecs(valuesOf("push"));
}

function collectGarbage({ args, invocation }: GitCommand): Loss[] {
  const datesFor = (pattern: RegExp): string[] =>
    [...invocation.settings].filter(([key]) => pattern.test(key)).map(([, date]) => date);

  if (!datesFor(/^gc\.(.*\.)?reflogexpire/).every(sparesRecent)) return EXPIRES_REFLOG;
  return [...args.values("prune"), ...datesFor(/^gc\.pruneexpire$/)].every(sparesRecent) ? [] : PRUNES;
}

export const IRREVERSIBLE: GitEntry[] = [
  {
    subcommands: "push send-pack",
    options: PUSH_OPTIONS,
    find: push,
    loses: {
      "git push -uf origin main": "irreversible",
      "git push origin main --force": "irreversible",
      "git push --force-w": "irreversible",
      "git push --force-with-lease=main:abc origin main": "irreversible",
      "git push origin +HEAD:main": "irreversible",
      "git push origin :old": "irreversible",
      "git push origin --del old": "irreversible",
      "git push --mirror backup": "irreversible",
      "git push --prune origin 'refs/heads/*'": "irreversible",
      "git -c remote.origin.push=+HEAD push": "irreversible",
      "git -c remote.origin.mirror push": "irreversible",
    },
    harmless: [
      "git push",
      "git push -u origin HEAD:fix-force",
      "git push origin :",
      "git push --follow-tags",
      "git push -fn",
      "git push --force --dry",
      "git push --force --no-force",
      "git push --force-if-includes",
      "git push -o -f origin main",
    ],
  },
  {
    subcommands: "reflog",
    options: "n|dry-run expire= expire-unreachable=",
    find({ args }) {
      const [action = ""] = args.operands;
      const dates = [...args.values("expire"), ...args.values("expire-unreachable")];
      const expiresNothing = dates.length > 0 && dates.every((date) => date === "never");

      return /^(expire|delete|drop)$/.test(action) && !expiresNothing ? EXPIRES_REFLOG : [];
    },
    loses: { "git reflog expire --expire=now --all": "irreversible", "git reflog delete HEAD@{1}": "irreversible" },
    harmless: ["git reflog", "git reflog expire --dry-run --expire=now --all"],
  },
  {
    subcommands: "gc",
    options: "prune?",
    find: collectGarbage,
    loses: {
      "git gc --aggressive --prune=now": "irreversible",
      "git gc --prune=1.hour.ago": "irreversible",
      "git -c gc.reflogExpireUnreachable=0 gc": "irreversible",
      "git -c gc.pruneExpire=now gc": "irreversible",
    },
    harmless: ["git gc", "git gc --auto", "git gc --prune", "git gc --prune=never", "git gc --prune=2.weeks.ago"],
  },
  {
    subcommands: "prune",
    options: "n|dry-run expire=",
    find: ({ args }) => (sparesRecent(args.values("expire").at(-1) ?? "now") ? [] : PRUNES),
    loses: { "git prune": "irreversible", "git prune --expire now": "irreversible" },
    harmless: ["git prune -n", "git prune --expire=3.months.ago", "git remote prune origin", "git worktree prune"],
  },
  {
    subcommands: "filter-repo",
    options: "analyze dry-run version",
    find: ({ args }) =>
      args.has("analyze", "version")
        ? []
        : irreversible("rewrites the whole history and deletes the old one", "Run it in a fresh clone."),
    loses: { "git filter-repo --invert-paths --path a": "irreversible", "git-filter-repo --force": "irreversible" },
    harmless: ["git filter-repo --analyze", "git filter-repo --path a --dry-run"],
  },
];
