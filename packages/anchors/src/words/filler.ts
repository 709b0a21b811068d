import { cuesOf } from "./cues.js";
import { sentencesOf } from "./sentences.js";

/** Longer text is never filler, which bounds the cost of judging it. */
const MAX_CHARS = 200;
const MAX_PHRASE_WORDS = 5;

/** Lower-case words without apostrophes. A last letter that is drawn out, as in "okkk", counts once. */
function wordsOf(text: string): string[] {
  const plain = text
    .normalize("NFKC")
    .toLowerCase()
    .replace(/['’]|\ufe0f|\p{Emoji_Modifier}/gu, "")
    .replace(/(\p{L})\1+(?!\p{L})/gu, "$1");

  // An option such as `--continue` keeps its dashes, and each sign or emoji is a word.
  return plain.match(/(?<!\S)-+\p{L}+|[\p{L}\p{M}\p{N}]+|[^\s,.!?…;~。、¡¿()—–-]/gu) ?? [];
}

function phrases(list: string): ReadonlySet<string> {
  return new Set(list.split(",").map((phrase) => wordsOf(phrase).join(" ")));
}

/** Assent, a nudge, thanks or praise: each means nothing once the reply that it answered is gone. */
const FILLER = phrases(`
  ok, okay, k, y, yes, yeah, yea, yep, yup, ya, sure, sure thing, alright, all right, all good, fine, exactly,
  agreed, approved, confirmed, of course, absolutely, understood, got it, gotcha, i see, makes sense, noted, done,
  continue, cont, contine, contineu, contiune, proceed, resume, go on, go ahead, go for it, carry on, keep going, keep working,
  keep it up, keep at it, move on, moving on, do it, do that, do so, please do, lets go, lets do it, lets do that,
  next step, next one, try again, retry, finish it, where you left off, what you were doing,
  thanks, thank you, thx, ty, tysm, cheers, appreciated, appreciate it,
  good, great, nice, cool, perfect, awesome, excellent, amazing, wonderful, brilliant, sweet, lgtm, sgtm, well done,
  good job, great job, nice job, good work, great work, nice work, works, worked, love it, hm, oh, ah, lol, haha,
  👍, 👌, 🙏, ✅, 🎉, 🚀, 🙂, 😊, + 1,
  sí, si, vale, dale, sigue, continúa, continua, continuar, adelante, gracias, perfecto, de acuerdo,
  sim, obrigado, obrigada, pode continuar, oui, d'accord, merci, continuez, vas-y, parfait,
  ja, weiter, mach weiter, danke, passt, sì, va bene, grazie, avanti,
  да, ок, хорошо, давай, дальше, продолжай, продолжи, спасибо, отлично,
  tiếp tục, tiếp đi, cảm ơn, được, ừ, vâng, lanjut, lanjutkan, terima kasih, devam, devam et, tamam, evet, نعم, شكرا,
  继续, 继续吧, 请继续, 繼續, 好, 好的, 是的, 可以, 嗯, 谢谢, 謝謝,
  はい, 続けて, 続けてください, お願いします, 了解, ありがとう, ありがとうございます, 네, 응, 계속, 계속해, 계속해줘, 감사합니다
`);

/** These may pad filler, but are none alone: "Go" and "Next" can answer which language or framework to use. */
const PADDING = phrases(`
  go, next, please, pls, plz, just, now, then, and, so, well, very, really, much, a lot, right, again, from, lets,
  that, thats, this, it, its, that is, it is, this is, looks, sounds, seems, to me, for me, you can, with it, with that, with the rest,
  por favor, muchas, bitte, beaucoup, пожалуйста, đi, nhé
`);

/** Words that hold the work until the user agrees. */
const HOLD =
  /\b(?:(?:until|till|unless|before|once) i\b|(?:not|don['’]?t|no|nothing)\b.{0,80}\byet\b|wait for|hold (?:off|on)|my (?:ok|go|approval))/i;

/** Whether the text is made of nothing but filler. One other word, as in "ok, tabs", and it says something. */
export function isFiller(text: string): boolean {
  if (text.length > MAX_CHARS) return false;

  const words = wordsOf(text);
  let hasFiller = words.length === 0;

  for (let at = 0; at < words.length; ) {
    const phrase = longestPhrase(words.slice(at, at + MAX_PHRASE_WORDS));
    if (phrase === undefined) return false;

    hasFiller ||= FILLER.has(phrase.join(" "));
    at += phrase.length;
  }

  return hasFiller;
}

function longestPhrase(words: readonly string[]): string[] | undefined {
  for (let length = words.length; length > 0; length--) {
    const phrase = words.slice(0, length);
    const text = phrase.join(" ");
    if (FILLER.has(text) || PADDING.has(text)) return phrase;
  }

  return undefined;
}

/** Whether a sentence such as "Don't write code yet" waits for a later "go ahead". */
export function holdsWork(sentence: string): boolean {
  return HOLD.test(sentence);
}

/**
 * Leaves out the messages that are only filler. Two kinds stay, since other words would mislead without them: the
 * first go-ahead after the user held the work, and one that the next message takes back.
 */
export function withoutFiller(messages: readonly string[]): string[] {
  const spoken = messages.filter((message) => message.trim() !== "");
  let isHeld = false;

  return spoken.filter((message, index) => {
    if (!isFiller(message)) {
      isHeld ||= holdsWork(message);
      return true;
    }

    if (isHeld && isGoAhead(message)) {
      isHeld = false;
      return true;
    }

    return takesBack(spoken[index + 1] ?? "");
  });
}

/** Thanks and praise release no hold. */
export function isGoAhead(text: string): boolean {
  return /\b(?:go|proceed|continue|do (?:it|that)|yes|approved|lgtm)\b/i.test(text) && isFiller(text);
}

function takesBack(message: string): boolean {
  const [opening = ""] = sentencesOf(message.slice(0, MAX_CHARS));
  return cuesOf(opening).refersTo === "previous";
}
