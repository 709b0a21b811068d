import { isCorrection } from "./corrections.js";
import { announcesRules, type Cues, cuesOf } from "./cues.js";
import { isFiller } from "./filler.js";
import { listMarkerOf } from "./sentences.js";
import { termsOf } from "./terms.js";
import type { Unit } from "./units.js";

export interface Sentence extends Unit, Cues {
  terms: readonly string[];
  /** It puts the agent right, or follows such a sentence and may say what is right. */
  corrects: boolean;
  /** The line that introduces the list this sentence is in. */
  leadIn: Sentence | undefined;
  /** The last time the same thing was said, when that is later. Later words win, so that copy stands for all. */
  repeatedAs: Sentence | undefined;
}

/** A list item is as much a rule, or a lifting, as its lead-in. */
function attachLists(sentences: readonly Sentence[]): void {
  let leadIn: Sentence | undefined;
  let bulleted = false;
  for (const sentence of sentences) {
    const previous = sentences[sentence.at - 1];
    if (previous?.message !== sentence.message) leadIn = undefined;
    else if (sentence.opensLine) {
      const isItem = listMarkerOf(sentence.text) !== "";
      const afterColon = /[:：]\**$/.test(previous.text.slice(-4));
      if (leadIn === undefined ? afterColon || (isItem && !bulleted) : afterColon && !bulleted) {
        leadIn = previous;
        if (announcesRules(leadIn.text)) leadIn.rule = 2;
      } else if (bulleted && !isItem && !/^\s/.test(sentence.text)) leadIn = undefined;
    }
    if (sentence.opensLine) bulleted = listMarkerOf(sentence.text) !== "" || (bulleted && /^\s/.test(sentence.text));
    if (leadIn === undefined || (leadIn.rule === 0 && leadIn.lift === 0)) continue;
    sentence.leadIn = leadIn;
    if (leadIn.rule > sentence.rule) sentence.rule = leadIn.rule;
    if (leadIn.lift > sentence.lift) sentence.lift = leadIn.lift;
  }
}

/** "That's wrong." says little alone: what is right comes in the next sentence of its message. */
function extendCorrections(sentences: readonly Sentence[]): void {
  for (const correction of sentences.filter(({ corrects }) => corrects)) {
    const next = sentences[correction.at + 1];
    if (next?.message === correction.message && !isFiller(next.text)) next.corrects = true;
  }
}

function markRepeats(sentences: readonly Sentence[]): void {
  const lastByLeadIn = new Map<string, Map<string, Sentence>>();
  for (const sentence of sentences.toReversed()) {
    // Each "scratch that" is about something else.
    if (sentence.refersTo === "previous") continue;
    const context = sentence.leadIn?.text ?? "";
    const last = lastByLeadIn.get(context) ?? new Map<string, Sentence>();
    lastByLeadIn.set(context, last);
    const text = sentence.text.trim();
    sentence.repeatedAs = last.get(text);
    if (sentence.repeatedAs === undefined) last.set(text, sentence);
  }
}

/** Reads each unit for what it orders, allows, corrects and is about. */
export function interpret(units: readonly Unit[]): Sentence[] {
  const stems = new Map<string, string>();
  const sentences = units.map(({ at, message, text, opensLine }): Sentence => {
    const bare = text.slice(listMarkerOf(text).length).trim();
    const { rule, lift, refersTo } = cuesOf(bare);
    const terms = termsOf(bare, stems);
    const corrects = isCorrection(bare);

    return {
      at,
      message,
      text,
      opensLine,
      rule,
      lift,
      refersTo,
      terms,
      corrects,
      leadIn: undefined,
      repeatedAs: undefined,
    };
  });
  attachLists(sentences);
  extendCorrections(sentences);
  markRepeats(sentences);
  return sentences;
}
