import { anyOf } from "./cues.js";

/** A correction shows near the start of its sentence, and reading only that far bounds every pattern below. */
const SAMPLE = 400;

const INTERJECTIONS = /^(?:(?:oh|ah|uh|um+|hm+|ugh|ok|okay|wait|sorry|hey|but|well|dude|please)\b[\s,.!…—–-]*)+/;
const SUBJECT = "(?:that|this|it|those|these|they)(?:'?s|'re| is| are| was| were)";

/** "No, …", but not "no problem" or "no, thanks". */
const REFUSAL = anyOf(
  "^(?:no+|nope|nah|wrong|incorrect|stop|hold on|hang on|non|nein|não|нет|không)(?: no)*(?:$| ?[,.!:;…—–]| -)(?! ?(?:thank|that'?s (?:all|fine|ok)))",
  "^(?:no+|nope|nah) (?:i|you|we|it|its|that|thats|this|the|not|just|use|put|in)\\b",
  "^(?:not (?!sure|bad|yet|a (?:big|problem)|urgent|important)|wrong |actually\\b(?!,? (?:that|this|it) (?:works|worked|looks)))",
  "^(?:不对|不是|错了|不對|違う|違います|いや|いいえ|そうじゃな|아니)",
);

const VERDICT = anyOf(
  `\\b${SUBJECT} (?:\\w+ )?(?:wrong|incorrect|backwards|a mistake|the (?:wrong|opposite|old|other)|too \\w+|overkill)\\b`,
  `\\b${SUBJECT}(?: not|n'?t) (?:quite |really )?(?:right|correct|true|it|what|how|where|why|the)\\b`,
  "^(?:close|almost|nearly|better|good|yes|yeah),? but\\b",
  "^(?:way |much |far |still )?too (?!bad)\\w",
  "\\b(?:is|are) (?:still |all |just )?(?:wrong|incorrect)\\b|\\bthe wrong \\w|\\bthe other way (?:a)?round\\b",
  "\\bnot what (?:i|we)\\b|\\b(?:should|supposed to) (?:be|have)\\b.{1,80}\\b(?:not|instead)\\b",
);

const REMINDER = anyOf(
  "\\bi (?:\\w+ )?(?:meant|said|told you|asked (?:you|for))\\b|\\bi mean\\b(?!,)|\\bas (?:i|we) (?:mentioned|agreed|discussed)\\b",
  "\\b(?:i|we) (?:didn'?t|did not|never) (?:ask|say|tell|mean|want|agree)|\\b(?:nobody|who) (?:asked|told)\\b|\\bwe agreed\\b",
  "\\bi (?:wasn'?t clear|was (?:not clear|unclear)|misspoke)|\\blet me (?:clarify|rephrase)",
  "\\bhow many times (?:do|have|must) i\\b|^(?:again|once again|for the \\w+ time|correction|to be clear)[,:]",
  "te dije|quise decir|está mal|eu disse|está errado|je t'ai dit|c'est faux|ich meinte|ist falsch|ti ho detto",
  "я же (?:сказал|просил|говорил)|имела? в виду|неправильно|неверно|sai rồi|ý tôi là|我说的是|我说过|我的意思是|ではなく|じゃなくて|말고",
);

const REPROACH = anyOf(
  "\\bwhy(?:'d| (?:\\w+ ){0,2}(?:did|didn'?t|would|are|have|haven'?t|do)) (?:you|u)\\b(?! (?:think|say|recommend|suggest))",
  "\\byou(?:'ve|'re| have| are)? (?:just |still |also |completely )?(?:forgot|missed|broke|ignor|misunderst|misread|skipped|overwr|keep \\w+ing|wrong)",
  "\\byou (?:still )?(?:didn'?t|did not|haven'?t|weren'?t|were (?:not )?supposed|should(?:n'?t| not)? have \\w+(?:ed|en|t|e)\\b)",
  "\\byou \\w+ed\\b.{1,80}\\b(?:again|instead)\\b|^(?:undo|revert|roll back) (?:that|this|it|those|the|your)\\b",
  "^you(?:(?:'re| are) (?:still |not )?(?!going|doing (?:great|well|fine))\\w+ing| (?:put|made|wrote|left|(?!need|nailed|fixed)\\w+ed))\\b",
  "\\b(?:put|change|switch|move|bring) (?:it|that|them|those) back\\b",
);

/** "Seconds, not minutes", and "not the client but the server". */
const CONTRAST = anyOf(
  "(?:[,;—–]| -| and) not (?!sure|yet|bad|that it|a (?:big|problem)|urgent|even|really|much)\\S",
  "^(?:\\S+ ){1,3}(?<!\\b(?:is|are|was|am|do|does|did|has|have|will|can|why|still|probably|its|im) |'\\w+ )not \\S+(?: \\S+)?$",
  "\\bnot (?!only|sure)\\S+(?: \\S+){0,3},? but (?!i\\b|it\\b|that\\b)",
  "\\b(?:isn'?t|is not|aren'?t|are not) .{1,60}[,;] (?:it'?s|it is|they'?re|they are)\\b",
);

/** A question or a condition can have the words of a verdict and correct nothing: "Tell me if that's wrong." */
const DOUBT = /\?$|\b(?:if|whether|maybe|something|anything|nothing|what(?:'s| is)|i was)\b/;

/** Whether the user is putting the agent right. `sentence` comes without its list marker. */
export function isCorrection(sentence: string): boolean {
  const text = sentence
    .slice(0, SAMPLE)
    .toLowerCase()
    .replaceAll("’", "'")
    .replaceAll("*", "")
    .replace(INTERJECTIONS, "");

  if (REFUSAL.test(text) || REMINDER.test(text) || REPROACH.test(text)) return true;

  return !DOUBT.test(text) && (VERDICT.test(text) || CONTRAST.test(text));
}
