import { frame, maskSecrets, type SessionRecord, type Settings, type Signal, stampsAt } from "@idumb/core";
import { type Finding, noteFor, scoreOf } from "@idumb/enforcement";
import { journal, type Runtime } from "../runtime.js";

const MAX_SIGNALS = 100;
const RECENT_TURNS = 3;

/** Records a finding. Gives the note for the model when its type has reached the threshold and is news. */
export async function raise(
  runtime: Runtime,
  session: string,
  finding: Finding,
  focus?: string,
): Promise<string | undefined> {
  const { workspace } = runtime;
  const { type, severity } = finding;
  const evidence = maskSecrets(finding.evidence);

  let news: Signal[] = [];
  await workspace.session(session).record.update((record) => {
    const signal = { type, severity, turn: record.turn ?? 0, evidence, ...stampsAt(new Date()) };
    const signals = [...(record.signals ?? []), signal].slice(-MAX_SIGNALS);

    news = signalsToTell(record, signals, signal, workspace.settings.thresholds);
    return { ...record, signals: signals.map((one) => (news.includes(one) ? { ...one, isNoted: true } : one)) };
  });
  await journal(runtime, session, {
    type: "signal",
    signal: type,
    severity,
    message: `${type} ${severity}: ${evidence}`,
  });

  const untold = news.map((signal) => signal.evidence);
  return untold.length > 0 ? frame("NOTE", noteFor(type, untold, focus, finding.advice)) : undefined;
}

/** The latest signals of this type that the model has not heard of, if the score calls for a note. */
function signalsToTell(
  before: SessionRecord,
  signals: readonly Signal[],
  { type, turn, evidence }: Signal,
  thresholds: Settings["thresholds"],
): Signal[] {
  if (scoreOf(signals, turn, thresholds).scores[type] < thresholds[type]) return [];

  const isRecent = (signal: Signal): boolean => signal.type === type && signal.turn >= turn - RECENT_TURNS;
  const isStillKnown = (signal: Signal): boolean =>
    type === "contradiction" ? isRecent(signal) : signal.turn === turn;
  const wasTold = before.signals?.some(
    (signal) => signal.isNoted && signal.evidence === evidence && isStillKnown(signal),
  );
  if (wasTold) return [];

  return signals.filter((signal) => isRecent(signal) && !signal.isNoted).slice(-2);
}
