import {
  ASKING,
  CONSENTED,
  hasCondition,
  isSoft,
  withoutConsent,
  withoutOpening,
  withoutReason,
} from "./conditions.js";
import { anyOf, pattern } from "./sentences.js";

export type Stance = "deny" | "ask";

/** What a clause forbids, or wants the user asked about. */
export interface Directive {
  stance: Stance;
  /** Such as "run §0 or §1". */
  body: string;
  /** From "avoid" or "X, not Y", which is too weak to ban a piece of code. */
  isMild?: boolean;
  /** What the same clause says to use. */
  alternative?: string;
}

const OPENING = pattern`^(?:${anyOf(`
  ✓ ✗ please you we agents? claude codex ai coding assistants? the-(?:agent|assistant) as-an-agent contributors prs(?=-must)
  (?:make-sure|it-is-important)(?:-that)? remember(?:-to)? always also and but so important critical note strictly absolutely
  must(?!-not|-never-be) should(?!-not|-never-be) are(?=-(?:not|never|forbidden)) do(?!-not)`)},? )*`;
const BAN = pattern`^(?:never(?:,? ever,?)?|do not(?: ever)?|(?:must|should|may|shall) not|no|be careful not to|stay away from|refrain from
  |under no circumstances(?: should you)?|(?:not|never) (?:allowed|permitted) to|forbidden (?:to|from)|(avoid))
  (?: (?:attempt|try) to)? (.+)`;
const APPROVAL = `(?:(?:explicit|prior|the|a|an|user|user's|human|my|owner|owner's|maintainer|maintainer's|written) )*(?:permission|approval|confirmation|consent|sign-off|go-ahead|ok)`;
const ASK_BEFORE = pattern`^(?:stop and )?${ASKING} (?:before|prior to) (?:you )?(.+)`;
const BEFORE_ASK = pattern`^before (?:you )?(.+?), (?:please |you must |stop and )*${ASKING}$`;
const LEFT_TO_USER = pattern`^(?:leave (.+) to (?:the user|me)|(?:stop and )?let (?:the user|me) (run .+|(?:commit|push)(?: and push)?(?: themselves)?)
  |(?:the user|i) (?:will )?handles? (?:all )?(.+))$`;
const NEVER_BY_HAND =
  /^(.+?) (?:is|are) never (?:(?:hand-|manually )edited|(?:edited|modified) (?:by hand|manually|directly))$/;
const NEVER_COMMITTED = /^(§\d+) (?:is|are) (?:(?:git-?)?ignored and )?never committed$/;
const ON_A_BRANCH = pattern`^(?:always (?:work (?:on|in)|create|use) (?:a )?(?:new |feature |topic |separate )*branch(?:es)?
  (?: before (?:making (?:any )?changes|committing|starting work)| for (?:all |every |each |any )?(?:changes?|work))?
  |(?:create a )?branch before committing(?: on main)?)$`;
const ONLY_ASKED = pattern`^(?:only (.+?)|(.+?) only) (?:when|if|after|on|with|upon|once) ${CONSENTED}$`;
const NEEDS_APPROVAL = pattern`^(.+?) (?:always )?(?:requires?|needs?) ${APPROVAL}(?: first| from the user)?$`;
const PASSIVE =
  /^(?:(.+?) )?(?:must|should|may|is|are) (?:never|not) (?:to )?be (?:manually |directly )?([a-z-]+)\b(.*)/;
const BANNED =
  /^(.+?) (?:is|are) (?:strictly |completely )?(?:forbidden|banned|prohibited|disallowed|(?:not|never) (?:allowed|permitted))(.*)/;
const READ_ONLY =
  /^((?:the |all |everything |anything |files |in |under )*§\d.*?) (?:is|are) (?:strictly )?(?:read-only|off[ -]limits|frozen|immutable)$/;
const HANDS_OFF = /^(?:treat (.+) as (?:read-only|immutable|frozen)|leave (.+) (?:alone|untouched))$/;
const OUT_OF_GIT = /^keep (.+) out of (?:git|version control|commits)$/;
const ONE_MANAGER = pattern`^(?:(?:always use|only use|use only) (pnpm|yarn|bun)|(?:use )?(pnpm|yarn|bun) (?:only|exclusively)
  |(?:always )?use (pnpm|yarn|bun) (?:for (?:everything|(?:all )?(?:package|dependency) management)|as the package manager))$`;
const ONLY_UV = pattern`^(?:(?:always use|only use|use only) uv|use uv (?:only|exclusively))
  (?: for (?:all )?(?:python )?(?:package|dependency) management.*)?$`;
const CONTRAST = /^(.+?),? (?:and not|not|never|instead of|rather than) (.+)/;

export function directiveOf(clause: string): Directive | undefined {
  const opened = withoutOpening(clause).replace(OPENING, "");
  const reasonless = withoutReason(opened)
    .replace(/ use (§\d+) when pushing$/, " push with $1")
    .replace(/^commits (?:should|must|may) only be made /, "only commit ");

  for (const shape of [ASK_BEFORE, BEFORE_ASK, ONLY_ASKED, NEEDS_APPROVAL, LEFT_TO_USER]) {
    const body = shape.exec(reasonless)?.slice(1).find(Boolean);
    // Whoever "handles git" still lets the agent look at the status and the log.
    if (body)
      return { stance: "ask", body: shape === LEFT_TO_USER && /^git\b(?! [cp])/.test(body) ? "commit or push" : body };
  }

  const { text, asks } = withoutConsent(reasonless);
  const stance = asks ? "ask" : "deny";

  const ban = BAN.exec(text);
  if (ban && !ban[2]?.startsWith("be ")) return { stance, body: ban[2] ?? "", isMild: ban[1] !== undefined };

  const passive = PASSIVE.exec(text);
  if (passive) {
    const subject = passive[1]?.replace(/ (?:is|are) .* and$| and$/, "").replace(/ lives (?=in )/, " ") ?? "it";
    return { stance, body: `${passive[2]} ${subject}${passive[3]}` };
  }

  const banned = BANNED.exec(text);
  if (banned) return { stance, body: `${banned[1]}${banned[2]}` };

  const readOnly = READ_ONLY.exec(text) ?? NEVER_BY_HAND.exec(text);
  if (readOnly) return { stance, body: `edit ${readOnly[1]?.replace(/ (?:is|are) .* and$/, "")}` };

  const handsOff = HANDS_OFF.exec(text);
  if (handsOff) return { stance, body: `edit ${handsOff[1] ?? handsOff[2]}` };

  const untracked = OUT_OF_GIT.exec(text);
  if (untracked) return { stance, body: `commit ${untracked[1]}` };

  const ignored = NEVER_COMMITTED.exec(text);
  if (ignored) return { stance, body: `commit ${ignored[1]}` };

  if (ON_A_BRANCH.test(clause)) return { stance, body: "commit on main or master" };

  const manager = ONE_MANAGER.exec(clause)?.slice(1).find(Boolean);
  if (manager) {
    const others = ["npm", "pnpm", "yarn"].filter((other) => other !== manager).map((other) => `${other} install`);
    return { stance, body: others.join(", "), alternative: `use ${manager}` };
  }

  if (ONLY_UV.test(clause)) return { stance, body: "pip install", alternative: "use uv" };

  if (clause.startsWith("✗ ")) return { stance, body: text };
  return contrastOf(text, stance);
}

/** "Use X, not Y". */
function contrastOf(text: string, stance: Stance): Directive | undefined {
  const [, chosen = "", rejected = ""] = CONTRAST.exec(text) ?? [];
  if (!chosen || isSoft(chosen) || hasCondition(chosen.replace(/\bonly\b/, ""))) return undefined;

  if (/^(?:always )?work (?:on|in) (?:a )?(?:\w+ )?branch(?:es)?$/.test(chosen))
    return { stance, body: `commit on ${rejected.replace(/^(?:directly )?(?:on|in) /, "")}` };
  if (/^(?:edit|change|modify) /.test(chosen)) return { stance, body: `edit ${rejected}`, isMild: true };

  if (/\bregenerate\b/.test(chosen) && rejected.startsWith("editing ")) return { stance, body: rejected, isMild: true };

  const isChoice =
    /^(?:only )?(?:use|run|reach for|stage|install|work|commit|push)\b|\b(?:project|repo|repository) uses |\b(?:run|managed|installed) (?:with|via|through) |^(?:the )?package manager is |^[\w§]+$/.test(
      chosen,
    );
  return isChoice ? { stance, body: rejected, isMild: true, alternative: chosen } : undefined;
}

const NOUNS = anyOf(`
  do perform run these this that them any of the following commands? actions? operations? things files? paths? patterns? practices
  list rules? git shell strictly absolutely explicitly are is what to you must should agents? ever across repo here
  directories areas zones examples? usage way hard`);
const BANNING = anyOf(`
  never do-not do-nots don'ts donts forbidden banned prohibited disallowed not-allowed must-not should-not not-to-(?:do|edit|modify|touch) avoid
  anti-?patterns? off-limits bad wrong incorrect ✗`);
const BAN_LABEL = pattern`^(?:✗ )?(?:${NOUNS} )*${BANNING}(?: ${NOUNS})*$`;
const ASK_LABEL = pattern`^(?:${NOUNS} |always )*(?:ask(?: the user| me)?(?: first| before(?: doing| running)?)|confirm first|check first
  |(?:requires?|needs?|requiring) ${APPROVAL}|${APPROVAL} (?:required|needed))(?: ${NOUNS}| for| before)*$`;
const PROTECTED_LABEL = /^(?:(?:protected|read-only|off-limits|frozen) (?:files|paths|directories|folders)|frozen)$/;

/** A heading, a label or a column's title that turns what stands under it into a ban or a question. */
export function labelOf(clause: string): Directive | undefined {
  const { text, asks } = withoutConsent(clause);
  const stance = asks ? "ask" : "deny";

  if (ASK_LABEL.test(clause)) return { stance: "ask", body: "" };
  if (PROTECTED_LABEL.test(text)) return { stance, body: "edit" };
  if (!BAN_LABEL.test(text)) return undefined;

  const isMild = /avoid|anti|bad|wrong|incorrect/.test(text);
  return { stance, body: /\b(?:files|paths|directories)\b/.test(text) ? "edit" : "", isMild };
}

/** Might it speak against what it names? Such a clause permits nothing. */
export function isNegative(text: string): boolean {
  return /✗|\b(?:never|not|no|avoid|forbidden|banned|prohibited|bad|wrong|without|don'ts|instead of|rather than)\b/.test(
    text,
  );
}
