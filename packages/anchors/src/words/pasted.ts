import { listMarkerOf } from "./sentences.js";

/** A `doubtful` line counts as pasted only when it touches one that is. */
export type LineKind = "typed" | "doubtful" | "pasted";

/** Only this much of a line is judged, which bounds every pattern below. */
const SAMPLE = 240;

/** Shapes that people do not type, whatever words they hold. */
const MACHINE_OUTPUT: readonly RegExp[] = [
  /^\[?\d{4}[-/]\d\d[-/]\d\d[T ]\d\d:\d\d:\d\d|^\[?\d\d:\d\d:\d\d[\].,\s]|^\w{3} +\d+ \d\d:\d\d:\d\d /,
  /^\[?(?:TRACE|DEBUG|INFO|WARN|ERROR|FATAL)\b[\]:\s]|^\[(?:trace|debug|info|warn|warning|error|WARNING)\]/,
  /^(?:npm|pnpm|yarn) (?:ERR!|WARN|error |warn )|^(?:PASS|FAIL) +\S+[./]|^[✓✔×❯] \S+\.\w+/,
  /^at (?:async |new )?\S+(?: \[as \w+\])?(?: \(.*)?(?:\D:\d+(?::\d+)?\)?|(?:native|<anonymous>|Method|Source)\))(?: \{)?$/,
  /^\.\.\. \d+ more$/,
  /^Traceback \(most|^File ".*", line \d+|^goroutine \d+ \[|^thread '.*' panicked|^Exception in thread "/,
  /^(?:Uncaught |Caused by: )?[\w.]+(?:Error|Exception)(?: \[\w+\])?: |^error(?:\[E\d+\]| TS\d+):/,
  /^\S+(?::\d+:\d+|\(\d+,\d+\)):? (?:- )?(?:error|warning|note)\b|^[\d.]{7,15} - \S+ \[/,
  /^diff --git |^index [\da-f]+\.\.[\da-f]+|^(?:---|\+\+\+) (?:[ab]\/|\/dev\/null)|^@@ -\d/,
  /^"[^"]*": ?(?:["[{]|[-\d.]+,?$|true|false|null).*(?<![\p{L}.]{6})$|^[[{]+ ?"[^"]*" ?[:,].*[\]},]$/u,
  /^(?:\/\/ |\/\*|#include\b|#!\/)|^\d+ +\| |^[│├└]/,
];

/** Shapes of code, which a sentence about code can have too. */
const CODE: readonly RegExp[] = [
  /^(?:export )?(?:const|let|var|type) (?:mut )?(?:[\w$]+|[[{].*[\]}])(?:: [^=]+)? = /,
  /^import .*["'];?$|^from [\w.]+ import |^(?:import|package|use) \w+(?:[.:]+[\w*]+)+;$/,
  /^(?:(?:export|default|async|pub) )*(?:function|def|fn|func) [\w$]*[(<]|^class \w+(?:\(.*\))?:$/,
  /^[\w$.[\]]+ [-+*|:]?= \S+$|^(?:await |return )?[\w$.]+\(.*\)[;,]?$/,
  /[\w)>] ?\{$|=> ?[{(]?$|\);$|^return\b.*;$|^[\])}]+[;,)]*$|^[[{]$/,
  /^<[a-zA-Z/!?][^>]*>(?:.*>)?$|^\$ [\w./]/,
  /^(?:[^,\s]*,){3,}[^,\s]*$|^(?:[^\t]*\t){2,}[\d.]+$|^[\w+/=]{60,}$|^\[[-\d[{][^\p{L}]{20,}$/u,
];

const UNSPACED_PROSE = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Hangul}]{2}/u;
const RUN_OF_WORDS = /(?:^|\s)(?:[\p{L}\p{M}'’]+[,.:]? ){3}[\p{L}\p{M}]/u;
const OPENS_AS_ORDER = /^(?:please|never|always|don['’]?t|do not|avoid|only|no|use|keep|stop|prefer|make sure) /i;
const STRING_OR_COMMENT = /"[^"]*"|(?<!\p{L})'[^']*'|\s\/\/.*/gu;
const KEYWORDS = /\b(?:export|default|async|await|function|class|extends|implements|public|private|static|void|new)\b/g;

function readsAsProse(sample: string): boolean {
  const bare = sample.replace(STRING_OR_COMMENT, '""').replace(KEYWORDS, "_");
  return UNSPACED_PROSE.test(bare) || RUN_OF_WORDS.test(bare) || (OPENS_AS_ORDER.test(bare) && !bare.includes("::"));
}

/** Leans towards `typed`: dropping a rule costs more than keeping a line of log. */
export function kindOf(line: string): LineKind {
  const text = line.trim();
  if (text === "" || listMarkerOf(line) !== "") return "typed";
  // Both ends are sampled, since a request often follows a long paste on the same line.
  const sample = text.length > SAMPLE ? text.slice(0, SAMPLE / 2) + text.slice(-SAMPLE / 2) : text;
  if (/^(?:\[?\{ ?"|\["[^"]*",)/.test(sample) && /[\]}],?$/.test(sample)) return "pasted";
  if (MACHINE_OUTPUT.some((shape) => shape.test(sample))) return "pasted";
  const outsideInlineCode = sample.replace(/`[^`]*`/g, "code");
  if (CODE.some((shape) => shape.test(outsideInlineCode))) return readsAsProse(outsideInlineCode) ? "typed" : "pasted";
  if (OPENS_AS_ORDER.test(sample)) return "typed";
  if (/^(?:Error|error|fatal|panic|warning): /.test(sample)) return "doubtful";
  if (readsAsProse(outsideInlineCode)) return "typed";
  return /^(?:\t| {2})/.test(line) || /[;{]$|^\S+,$|^[^\p{L}]+$|^import \S+$/u.test(sample) ? "doubtful" : "typed";
}
