import {
  type Anchor,
  type AnchorType,
  anchorId,
  IdumbError,
  type Priority,
  Refusal,
  type Rule,
  type StoredRules,
  stampsAt,
  storedFormOf,
} from "@idumb/core";
import {
  type AnchorsByScope,
  deniedByBoth,
  flatten,
  isRecord,
  isTheUsers,
  SCOPES,
  type Scope,
  type Scoped,
  textOf,
  topicOf,
} from "./scope.js";

const MAX_TEXT = 2000;
const MAX_DETAIL = 300;

export interface PinRequest {
  text: string;
  author: Anchor["author"];
  /** Default: `project` for the user, `session` for an agent. */
  scope?: Scope | undefined;
  /** For this person, in every project. It takes the place of `scope`. */
  isGlobal?: boolean | undefined;
  type?: AnchorType | undefined;
  /** Default: `critical` for the user, `high` for an agent, which is also the most an agent gets. */
  priority?: Priority | undefined;
  reason?: string | undefined;
  topic?: string | undefined;
  denyCommands?: string[] | undefined;
  denyPaths?: string[] | undefined;
  /** Each is stored as `storedFormOf` says, so a caller need not sort out the plain ones. */
  rules?: Rule[] | undefined;
  source?: Anchor["source"];
}

export interface Pin {
  anchor: Scoped;
  /** `kept` means that the text is already pinned, and nothing is to be stored. */
  change: "added" | "updated" | "kept";
  /** Anchors to delete: those of the same topic, and other copies of the text, unless they are wider. */
  superseded: Scoped[];
}

/** Decides what pinning changes. A narrower anchor never deletes a wider one: it hides it while both are in view. */
export function planPin(byScope: AnchorsByScope, request: PinRequest, now: Date): Pin {
  const { author, isGlobal = false } = request;
  const scope = isGlobal ? "local" : (request.scope ?? (author === "user" ? "project" : "session"));
  if (author === "agent" && (isGlobal || request.rules?.length)) {
    throw new Refusal(
      "ANCHOR_DENIED",
      "Only the user can add an enforced or a global rule.",
      "Ask the user to add it.",
    );
  }

  const content = checkedText(request);
  const text = textOf({ content });

  // The user's global anchors and a project's never replace each other, since each has other readers.
  const everything = flatten(byScope).filter((anchor) => author === "agent" || Boolean(anchor.isGlobal) === isGlobal);
  const all = everything.filter((anchor) => isRecord(anchor) === isRecord({ type: request.type ?? "rule" }));
  const isWider = (anchor: Scoped): boolean => SCOPES.indexOf(anchor.scope) < SCOPES.indexOf(scope);
  // An imported anchor goes when its line does, so the user's own pin must not become part of it.
  const isApart = (anchor: Scoped): boolean => author === "user" && Boolean(anchor.source) && !request.source;
  const twins = all.filter((anchor) => textOf(anchor) === text && !isApart(anchor));
  const standing = twins.find((twin) =>
    author === "agent" ? isTheUsers(twin) : isWider(twin) && covers(twin, request),
  );
  if (standing) return { anchor: standing, change: "kept", superseded: [] };

  const replaced = twins.find((twin) => !isWider(twin));
  // An agent's topic or reason must not gain the user's authority when the user pins the same text.
  const earlier = twins.find((twin) => !isWider(twin) && twin.author === author);
  const topic = request.topic?.trim() || earlier?.topic;
  const rivals = all.filter((anchor) => topic && topicOf(anchor) === topicOf({ topic }) && !twins.includes(anchor));
  const guarded = author === "agent" && rivals.find(isTheUsers);
  if (guarded) throw notYours(guarded, "superseded");

  const priority = request.priority ?? "critical";
  const anchor: Scoped = {
    ...earlier,
    id: replaced?.id ?? freeId(isGlobal ? `global ${content}` : content, everything),
    type: request.type ?? earlier?.type ?? "rule",
    priority: author === "agent" && priority === "critical" ? "high" : priority,
    content,
    author,
    reason: request.reason?.trim() || earlier?.reason,
    topic,
    ...rulesAfter(earlier, request),
    ...(request.source && { source: request.source }),
    ...stampsAt(now),
    ...(earlier && { createdAt: earlier.createdAt }),
    scope,
    ...(isGlobal && { isGlobal }),
  };
  const copies = twins.filter((twin) => twin.scope !== scope || twin.id !== anchor.id);
  const superseded = [...rivals, ...copies].filter((old) => !isWider(old));
  return { anchor, change: replaced ? "updated" : "added", superseded };
}

export function notYours(anchor: Anchor, verb: string): Refusal {
  return new Refusal(
    "ANCHOR_DENIED",
    `Anchor ${anchor.id} is the user's, and cannot be ${verb} by an agent: "${anchor.content}"`,
    `Follow it, or ask the user to run /idumb:anchor remove ${anchor.id}.`,
  );
}

/** Pinning a text again adds to its rules, and lifts none. */
function rulesAfter(
  earlier: StoredRules | undefined,
  { denyCommands, denyPaths, rules = [] }: PinRequest,
): StoredRules {
  const plain = deniedByBoth(earlier, { denyCommands, denyPaths });

  return rules.map(storedFormOf).reduce(deniedByBoth, plain);
}

/** Whether a wider twin already says all that the request does. */
function covers(twin: Anchor, { denyCommands = [], denyPaths = [], rules = [], topic, priority }: PinRequest): boolean {
  const isPlain = denyCommands.length + denyPaths.length + rules.length === 0 && !topic;
  return twin.author === "user" && isPlain && (twin.priority === "critical" || twin.priority === priority);
}

function checkedText({ text, reason = "", topic = "", denyCommands = [], denyPaths = [] }: PinRequest): string {
  const content = text.replace(/\r\n/g, "\n").trim();
  if (!/[^\s\p{C}]/u.test(content))
    throw new IdumbError("refused", "The anchor's text is empty. Give the text to pin.");
  if (content.length > MAX_TEXT && (content.length > 2 * MAX_TEXT || [...content].length > MAX_TEXT)) {
    const advice = "Shorten it, or put it in a file and pin the file's name.";
    throw new IdumbError("refused", `The anchor's text is over the limit of 2,000 characters. ${advice}`);
  }
  if ([reason, topic, ...denyCommands, ...denyPaths].some((detail) => detail.length > MAX_DETAIL)) {
    throw new IdumbError("refused", `A reason, topic or pattern can have at most ${MAX_DETAIL} characters.`);
  }
  if ([...denyCommands, ...denyPaths].some((glob) => glob.trim() === "")) {
    throw new IdumbError("usage", "A pattern to deny is empty.");
  }
  return content;
}

/** A person may have edited an anchor's text and left its id, which then belongs to that other text. */
function freeId(content: string, taken: readonly Anchor[]): string {
  const ids = new Set(taken.map((anchor) => anchor.id));
  let id = anchorId(content);
  while (ids.has(id)) id = anchorId(id);
  return id;
}
