import { anyOf, pattern } from "./sentences.js";

const PERSON = anyOf(`users? user's humans? maintainers? owners? i me my we us operator developer team reviewer`);
const CONSENT = anyOf(`
  ask asks asked asking request requests requested instructs? instructed instructions? told tells? says? said directed
  approv\\w+ permission permitted consent confirm\\w* authori[sz]\\w+ go-ahead sign-off ok okay checking discuss\\w+ wants?`);
const FILLER = anyOf(`
  the a an you you're you've are is was has have had been being be it that this them so to do for by from with in
  first explicit explicitly specifically specific expressly direct directly clear clearly prior express written otherwise
  given gives? getting get obtaining receiving or and one current task turn session message conversation chat prompt`);

// A word that is in two lists must have one way to match, or a run of them takes exponential time.
const WORD = `(?=(?:${PERSON}|${CONSENT}|${FILLER})(?![\\w']))[\\w'-]+`;

/** "Unless the user asks you to", with nothing in it but consent. */
const ONLY_CONSENT = `(?:${WORD} )*?${CONSENT}(?: ${WORD})*(?: to [a-z]+(?: it| them)?| (?:a |to )?(?:commit|push|pr))?`;

/** Any word but one that opens a second condition. */
const OTHER = String.raw`(?!(?:or|and|if|not|no)\b)[\w'-]+`;
const SOMEONES_APPROVAL = `(?:${OTHER} ){0,4}(?:approval|permission|consent|authori[sz]ation|go-ahead)(?: (?:from|by|of|in)(?: ${OTHER}){1,4})?`;
const SOMEONE_ASKS = `(?:the |a )?${PERSON} (?:${OTHER} ){0,3}(?:ask|request|instruct)(?:s|ed)?(?: ${OTHER}){0,8}`;
const SAID_OUTRIGHT = `(?:${OTHER} ){0,4}explicit(?:ly)? (?:user )?(?:${CONSENT}|allows)(?: ${OTHER}){0,10}`;
export const CONSENTED = `(?:${ONLY_CONSENT}|${SAID_OUTRIGHT}|${SOMEONES_APPROVAL}|${SOMEONE_ASKS}|explicit)`;

/** The ways to say "ask the user". */
export const ASKING = `(?:ask(?: ${WORD})*|(?:check|confirm|consult|discuss)(?: with(?: ${WORD})+| first)|confirm|(?:get|obtain|request|seek|wait for|require) ${CONSENTED})`;

const UNLESS_ASKED = pattern`,? \b(?:unless|until|without|before|except (?:when|if|on|with)) ${CONSENTED}$`;
const ASKED_FIRST = pattern`^(?:unless|until|without) ${CONSENTED},? (?=do not|never)`;
const UNPROMPTED =
  / (?:on your own(?: initiative)?|on (?:my|the user's) behalf|on behalf of the user|proactively|automatically|unprompted|unasked|autonomously)$/;
const AUTO = /(?<=^(?:never|do not|no) )auto[ -](?=commit|push)/;

/** Takes "unless asked" off a clause, and says whether it was there. */
export function withoutConsent(text: string): { text: string; asks: boolean } {
  const rest = text.replace(ASKED_FIRST, "").replace(UNLESS_ASKED, "").replace(UNPROMPTED, "").replace(AUTO, "");
  return { text: rest, asks: rest !== text };
}

const REASON = pattern`
  ,? \b(?:because|since|as (?:it|this|they|that|these)|so that|which|to (?:ensure|avoid|keep|prevent|catch|check for|make sure|verify))\b.*
  |, (?:as|so|it|it's|they|they're|this|that|use|run|prefer|just|simply|ever|even|no matter|regardless|not even)\b.*
  | (?:even (?:if|when|for|with)|no matter|regardless)\b.*
  | when (?:committing|making a commit|you commit)(?: or push(?:ing)?)?$
  |, only §\d+$
  |, and (?:check|keep|make sure|fix)\b.*
  |(?<=§\d+) (?:use|so) .*`;

export function withoutReason(text: string): string {
  return text.replace(REASON, "");
}

const CONDITION = pattern`(?<!-)\b${anyOf(`
  if when whenever while unless until after before without during once except only where whether otherwise optional\\w*
  as-needed`)}\b`;

/** Does it hold only at times that code cannot tell? */
export function hasCondition(text: string): boolean {
  return CONDITION.test(text);
}

const OPENS_SCOPE =
  /^(?:(?:and )?if|when|whenever|while|during|after|once|for|in|on|inside|within|to|unless|otherwise)\b/;
const ANY_WORK = pattern`^(?:when|while|for|in|on|after(?= (?:any|every|each|making) (?:code )?changes?\b)) (?:
  (?:any|every|each|all) (?:code )?changes?(?=,|$| run )|  (?:working (?:in|on|with) )?(?:this|the) (?:repo|repository|project|codebase)|(?:ai |coding |all )*(?:agents?|assistants?)|claude(?: code)?
  |(?:committing|making changes|writing code|creating commits|making (?:a )?commits?|(?:using|working with) git|staging|contributing
    |(?:editing|changing|modifying) (?:code|files)|running (?:shell )?commands|(?:installing|managing) (?:packages|dependencies))(?: changes| files)?
  |(?:package|dependency) management|git operations|particular|safety)\b,? ?`;

/** "When the parser changed, …" limits what follows. "In this repository, …" does not. */
export function opensScope(text: string): boolean {
  return OPENS_SCOPE.test(withoutOpening(text)) && !ASKED_FIRST.test(text);
}

export function withoutOpening(text: string): string {
  return text.replace(ANY_WORK, "");
}

/** A wish, which the writer does not want enforced. */
export function isSoft(text: string): boolean {
  return /\b(?:prefer\w*|try to|ideally|consider|generally|usually|normally|recommended|encouraged|possible|optional\w*|aim|(?:where|as) appropriate)\b/.test(
    text,
  );
}

/** A later clause that takes back part of a ban, in words that code cannot check. */
export function isExemption(text: string): boolean {
  return (
    /^(?:the |one |only |sole )*(?:exceptions?|except|unless|only (?:if|when|for|in))\b|\b(?:is|are) (?:fine|ok|okay|allowed|acceptable) (?:if|when|for|in|on)\b/.test(
      text,
    ) || EXEMPTS_SOME.test(text)
  );
}

/** Such as "scripts may use it" and "skip it for a typo". */
const EXEMPTS_SOME = /\b(?:may|can) (?:skip\b|use (?:it|them)$)|^skip (?:it|this|them)\b/;

/** A later clause such as "push when I say so", which makes a question of a ban. */
export function leavesToUser(text: string): boolean {
  return WHEN_ASKED.test(text) || withoutConsent(`it ${text}`).text === "it" || USER_DECIDES.test(text);
}

const USER_DECIDES = /^ask (?:the user |me )?first$|^the user decides when\b|^wait for the user to (?:ask|request)\b/;
const WHEN_ASKED = pattern`^(?:only )?(?:commit|push|do so|run it) (?:only )?(?:when|if) ${CONSENTED}$`;
