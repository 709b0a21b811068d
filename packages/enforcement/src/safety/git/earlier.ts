import type { Act } from "../../gate/call.js";
import { type Arguments, isUnknown, readArguments } from "./arguments.js";
import type { Invocation } from "./invocation.js";
import { COMMIT_OPTIONS } from "./options.js";
import type { Repository } from "./repository.js";
import { type Change, readChanges } from "./status.js";

/** An earlier git step of the line, in the same repository. */
export interface EarlierStep {
  act: Act;
  invocation: Invocation;
  repository: Repository;
}

/** How the repository will stand when a step's turn comes. Nothing of the line has run yet when it is judged. */
export interface Forecast {
  changes: Change[];
  /** The changes in each stash that the line makes, newest first. */
  stashes: Change[][];
  /** Ignored files are in a stash. */
  areIgnoredStashed: boolean;
  /** The changes that the line commits, while only the current branch holds them. */
  committed: Change[];
  /** The full name of the current branch, if the line changes it. */
  head: string | undefined;
  /** Revisions that the line gives another name, merges or pushes. */
  secured: string[];
}

interface Effect {
  options: string;
  apply: (forecast: Forecast, args: Arguments, repository: Repository) => void | Promise<void>;
}

async function matcher(repository: Repository, pathspecs: string[]): Promise<(change: Change) => boolean> {
  if (pathspecs.length === 0) return () => true;

  const paths = new Set((await readChanges(repository, pathspecs)).map(({ path }) => path));
  return ({ path }) => paths.has(path);
}

function take(forecast: Forecast, isTaken: (change: Change) => boolean): Change[] {
  const taken = forecast.changes.filter(isTaken);
  forecast.changes = forecast.changes.filter((change) => !isTaken(change));
  return taken;
}

async function unstage(forecast: Forecast, repository: Repository, pathspecs: string[]): Promise<void> {
  const matches = await matcher(repository, pathspecs);

  forecast.changes = forecast.changes.map((change) =>
    matches(change) ? { ...change, isStaged: false, isUnstaged: !change.isNew, isUntracked: change.isNew } : change,
  );
}

function secure(forecast: Forecast, revision = "HEAD"): void {
  forecast.secured.push(revision === "HEAD" ? (forecast.head ?? "HEAD") : revision);
  if (revision === "HEAD") forecast.committed = [];
}

const stash: Effect = {
  options: "u|include-untracked a|all p|patch S|staged m|message= pathspec-from-file=",
  async apply(forecast, args, repository) {
    const isImplied = args.operands.length === (args.afterDashes?.length ?? 0);
    const [action, ...rest] = isImplied ? ["push", ...args.operands] : args.operands;

    if (action === "pop" || action === "apply") {
      forecast.changes.push(...(forecast.stashes[0] ?? []));
      forecast.areIgnoredStashed = false;
      forecast.stashes.splice(0, 1, ...(action === "apply" && forecast.stashes.length > 0 ? [[]] : []));
    }
    if (action === "drop") forecast.stashes.shift();
    if (action !== "push" && action !== "save") return;

    const pathspecs = action === "push" ? rest : [];
    if (args.has("patch", "pathspec-from-file") || pathspecs.some(isUnknown)) return;

    const matches = await matcher(repository, pathspecs);
    const isStashed = (change: Change): boolean => {
      if (args.has("staged")) return change.isStaged && !change.isUnstaged;
      return !change.isUntracked || args.has("include-untracked", "all");
    };
    const stashed = take(forecast, (change) => matches(change) && isStashed(change));
    if (stashed.length > 0) forecast.stashes.unshift(stashed);
    forecast.areIgnoredStashed ||= args.has("all") && pathspecs.length === 0;
  },
};

const add: Effect = {
  options: "A|all u|update n|dry-run p|patch i|interactive e|edit N|intent-to-add",
  async apply(forecast, args, repository) {
    if (args.has("dry-run", "patch", "interactive", "edit") || args.operands.some(isUnknown)) return;
    if (args.operands.length === 0 && !args.has("all", "update")) return;

    const matches = await matcher(repository, args.operands);
    const added = args.has("intent-to-add")
      ? { isUnstaged: true, isUntracked: false }
      : { isStaged: true, isUnstaged: false, isUntracked: false, isConflicted: false };
    forecast.changes = forecast.changes.map((change) =>
      matches(change) && !(change.isUntracked && args.has("update")) ? { ...change, ...added } : change,
    );
  },
};

const commit: Effect = {
  options: COMMIT_OPTIONS,
  async apply(forecast, args, repository) {
    if (args.has("dry-run", "patch", "interactive") || args.operands.some(isUnknown)) return;

    const matches = await matcher(repository, args.operands);
    const takesFiles = args.has("all") || args.operands.length > 0;
    const isCommitted = (change: Change): boolean =>
      takesFiles ? matches(change) && !change.isUntracked : change.isStaged && !change.isUnstaged;
    forecast.committed.push(...take(forecast, isCommitted));
  },
};

const switchBranch: Effect = {
  options: "b|B|c|C|create= force-create= orphan=",
  async apply(forecast, args, repository) {
    const [created] = ["create", "force-create", "orphan"].flatMap(args.values);
    const [name = created] = created ? [] : args.operands;
    if (name === undefined || args.afterDashes?.length) return;
    if (!created && (args.operands.length > 1 || !(await repository.resolve(`refs/heads/${name}`)))) return;

    forecast.committed = [];
    forecast.head = `refs/heads/${name}`;
  },
};

const naming: Effect = {
  options: "d|D|delete M|move l|list m|message= F|file=",
  apply(forecast, args) {
    if (args.operands.length > 0 && !args.has("delete", "move", "list")) secure(forecast, args.operands[1]);
  },
};

const EFFECTS = new Map<string, Effect>(
  Object.entries({
    stash,
    add,
    commit,
    checkout: switchBranch,
    switch: switchBranch,
    branch: naming,
    tag: naming,
    reset: {
      options: "soft hard merge keep",
      async apply(forecast, args, repository) {
        if (args.has("soft", "hard", "merge", "keep")) return;

        const hasRevision = (await repository.resolve(args.operands[0] ?? "HEAD")) !== undefined;
        await unstage(forecast, repository, args.operands.slice(hasRevision ? 1 : 0));
      },
    },
    restore: {
      options: "S|staged s|source=",
      apply: (forecast, args, repository) =>
        args.has("staged") ? unstage(forecast, repository, args.operands) : undefined,
    },
    rm: {
      options: "cached",
      async apply(forecast, args, repository) {
        const matches = await matcher(repository, args.operands);
        const untracked = { isStaged: false, isUnstaged: false, isUntracked: true };
        forecast.changes = forecast.changes.map((change) => (matches(change) ? { ...change, ...untracked } : change));
      },
    },
    merge: {
      options: "squash m|message= s|strategy= X|strategy-option=",
      apply(forecast, args) {
        if (!args.has("squash")) forecast.secured.push(...args.operands);
      },
    },
  } satisfies Record<string, Effect>),
);

/** Plays the earlier steps over what is on disk. A step that it does not know is taken to change nothing. */
export async function forecastAfter(steps: readonly EarlierStep[], changes: Change[]): Promise<Forecast> {
  const forecast: Forecast = {
    changes: [...changes],
    stashes: [],
    areIgnoredStashed: false,
    committed: [],
    head: undefined,
    secured: [],
  };

  for (const { invocation, repository } of steps) {
    const effect = EFFECTS.get(invocation.subcommand);
    await effect?.apply(forecast, readArguments(invocation.args, effect.options), repository);
  }
  return forecast;
}
