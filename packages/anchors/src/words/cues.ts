/** 2: worded as an order or a permission. 1: has a word that rules often have. 0: neither. */
type Strength = 0 | 1 | 2;

export interface Cues {
  rule: Strength;
  lift: Strength;
  /** What it takes back or qualifies without naming it: "scratch that", or "forget all my rules". */
  refersTo: "previous" | "everything" | undefined;
}

/** `\b` knows only ASCII. This boundary covers Latin, Greek, Cyrillic and Arabic letters too. */
const LETTER = "[a-z\\u00c0-\\u052f\\u0620-\\u065f\\u1e00-\\u1eff]";
const words = (list: string): string => `(?<!${LETTER})(?:${list})(?!${LETTER})`;
export const anyOf = (...patterns: string[]): RegExp => new RegExp(patterns.join("|"));
const CLAUSE = "(?:^|[,;:(—–] ?| - |\\b(?:and|but|so|please|pls|also|just|then|oh|btw|ok|remember to|remember|you) )";

/** Reports and guesses, blanked before cues are sought. */
const CHATTER = anyOf(
  words(
    "(?:i|they) (?:\\w+ )?(?:don'?t|do not|can'?t|cannot|never|always|only|must|should|keep)(?! (?:ever )?(?:want|allow))",
  ),
  words("(?:it|that|this|there) (?:should|must)(?:n't| not)? (?:be|have|work|take)(?! (?:never|always))"),
  words("(?:don'?t|do not) (?:know|think|see|understand|remember|worry|mind|get it)|never ?mind"),
  words("no (?:idea|clue|problem|worries|rush|luck|thanks|wonder|longer|need)|you can (?:see|tell|find)"),
);
const ORDER = anyOf(
  `${CLAUSE}(?:never|always|don'?t|do not|avoid|stop|only|keep|prefer|ensure|refrain|stick (?:to|with)|stay (?:out|away|off)) `,
  "(?:^|[,;:] |\\b(?:please|and|also) )no [\\w`]|^(?:important|rule|constraint|requirement)s? ?:",
  "\\b(?:use|write|answer|reply)\\b.{1,60}\\b(?:not|instead|rather than|only)\\b|\\bleave .{1,60} (?:alone|untouched|as is)",
  words("from now on|going forward|from here on|at all times|under no circumstances|make sure|be sure to|remember to"),
  words(
    "must|mustn't|(?:should|shall|to|we) (?:never|always)|(?:you|we) (?:should ?not|shouldn't|may not|cannot|can't)",
  ),
  words(
    "forbidden|prohibited|banned|off[- ]limits|mandatory|(?:not|never|\\w+n't) (?:allowed|permitted)|i (?:prefer|don'?t want)",
  ),
  words(
    "(?:ask|check with|tell) me (?:first|before)|whenever you|every time you|before (?:every|each|you)|without asking",
  ),
  words(
    "nunca|jamás|siempre|sempre|evita|evite|prohibido|proibido|a partir de (?:ahora|agora)|não (?:use|faça|altere|mexa)",
  ),
  words(
    "jamais|toujours|interdit|désormais|évite[rz]?|ne \\S+ pas|n'\\S+ pas|niemals|nie|immer|verboten|ab jetzt|auf keinen fall",
  ),
  words(
    "non (?:usare|fare|toccare|modificare)|никогда|всегда|нельзя|запрещено|обязательно|не \\S+(?:ай|яй|уй|йте|ите)",
  ),
  words("đừng|không bao giờ|không được|luôn|cấm|từ giờ|jangan|selalu|asla|أبد[اً]{1,2}|دائم[اً]{1,2}|ممنوع|يجب|لا ت\\S+"),
  "不要|不得|不准|不许|不許|禁止|必须|必須|永远|永遠|务必|始终|切勿|请勿|絶対|必ず|常に|ないで|べからず|してはいけ|절대|항상|반드시|금지|지 마|कभी|हमेशा",
);
const HINT = anyOf(
  words(
    "never|always|don'?t|do not|should|shouldn't|only|avoid|prefer|instead|ha(?:ve|s) to|needs? to|required?|rules?",
  ),
  words("nicht|kein\\w*|nur|muss|solo|debes?|não|только|должен|не надо|phải|chỉ|فقط"),
  `${CLAUSE}use |只能|不能|别|だけ|のみ`,
);
const PERMISSION = anyOf(
  words("(?:you|we) (?:can|may)(?! not|'t)\\b.{0,80}\\b(?:now|again|after all)|now,? (?:you|we) (?:can|may)"),
  words("(?:fine|ok|okay|alright|safe) (?:to|now)|no longer|any ?more|(?<!not |n't |never )(?:allowed|permitted)"),
  words(
    "(?:forget|ignore|disregard) (?:about )?(?:what i|my|the rule)|changed my mind|(?:lift|drop|remove)\\w* (?:the|that|my) (?:rule|ban|restriction)",
  ),
  words(
    "ya puedes|ahora puedes|ya no|olvida|agora pode|esqueça|tu peux maintenant|oublie|darfst|vergiss|nicht mehr|ora puoi",
  ),
  words("теперь можно|можешь|забудь|разрешаю|больше не|được phép|giờ có thể|không cần|يمكنك|مسموح"),
  "现在可以|現在可以|不再|允许|取消|てもいい|てもよい|ても大丈夫|て(?:いい|構いません)|解除|撤回|도 돼|도 됩니다|취소",
);
const LEEWAY = anyOf(
  words(
    "(?:you|we) (?:can|may)(?! not|'t)|go ahead|feel free|free to|no need|(?:is|are|'s) (?:fine|ok|okay)|actually|instead",
  ),
  words(
    "(?:don'?t|do not) (?:need|have) to|after all|except|exception|forget|ignore|lifted|switch (?:back )?to|from now on",
  ),
  words("puedes|pode|peux|pouvez|kannst|puoi|можно|có thể|boleh"),
  "可以|忘れて",
);
const ABOUT_PREVIOUS = anyOf(
  words(
    "(?:scratch|strike|forget|ignore|disregard|cancel) (?:about )?(?:that|this|it|the above|the last \\w+|what i (?:just )?said)(?= ?(?:$|[,.;:!—–-])| rule| last| and| please)",
  ),
  words("never ?mind|nvm|take (?:that|it) back|on second thoughts?|changed my mind|(?:that|this) (?:rule )?no longer"),
  words("olvídalo|olvida eso|oublie ça|vergiss das|забудь это|отмена|bỏ qua đi"),
  "^(?:unless|except)\\b|算了|当我没说|今のはなし|やっぱりなし|前言撤回",
);
const ABOUT_EVERYTHING =
  /\b(?:forget|ignore|disregard|drop) (?:everything i|(?:all|(?:all )?(?:my|the|those))(?: \w+)? (?:rules|instructions))/;
const POLITE_ORDER = /^(?:(?:can|could|would|will) you|please|never|always|don'?t(?! you| we)|do not)\b/;

/** `sentence` comes without its list marker. */
export function cuesOf(sentence: string): Cues {
  const text = sentence.toLowerCase().replaceAll("’", "'").replaceAll("*", "");
  if (/[?？؟]$/.test(text) && !POLITE_ORDER.test(text)) {
    return {
      rule: /^(?:why|what|how|where|should|is|does|do)\b/.test(text) || !ORDER.test(text) ? 0 : 1,
      lift: 0,
      refersTo: undefined,
    };
  }
  const meant = text.split(CHATTER).join("_");
  const refersTo = ABOUT_EVERYTHING.test(text) ? "everything" : ABOUT_PREVIOUS.test(text) ? "previous" : undefined;
  return {
    rule: ORDER.test(meant) ? 2 : HINT.test(meant) ? 1 : 0,
    lift: refersTo !== undefined || PERMISSION.test(text) ? 2 : LEEWAY.test(text) ? 1 : 0,
    refersTo,
  };
}

/** Whether a line such as "House rules:" makes rules of the list below it. */
export function announcesRules(line: string): boolean {
  return /\b(?:rules?|constraints?|requirements?|conventions?|guidelines?|important|reglas|règles|regeln)\b|правила|quy tắc|ルール|规则|規則|규칙/i.test(
    line,
  );
}
