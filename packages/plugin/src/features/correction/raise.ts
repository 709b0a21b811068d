import { frame, maskSecrets, type Signal, stampsAt } from "@idumb/core";
import { type Finding, noteFor, scoreOf } from "@idumb/enforcement";
import type { Runtime } from "../../runtime.js";

const MAX_SIGNALS = 100;

/** Records a finding. Gives the note for the model when its type has reached the threshold and is news. */
export async function raise(
  runtime: Runtime,
  session: string,
  finding: Finding,
  focus?: string,
): Promise<string | undefined> {
  const { workspace } = runtime;
  const { thresholds } = workspace.settings;
  const { type, severity } = finding;
  const evidence = maskSecrets(finding.evidence);
  let untold: string[] = [];
  await workspace.session(session).record.update((record) => {
    const { turn = 0, signals: earlier = [] } = record;
    const signals: Signal[] = [...earlier, { type, severity, turn, evidence, ...stampsAt(new Date()) }].slice(
      -MAX_SIGNALS,
    );
    const isDue = scoreOf(signals, turn, thresholds).scores[type] >= thresholds[type];
    const isRecent = (signal: Signal): boolean => signal.type === type && signal.turn >= turn - 3;
    const isTold = earlier.some(
      (signal) =>
        signal.isNoted &&
        signal.evidence === evidence &&
        (type === "contradiction" ? isRecent(signal) : signal.turn === turn),
    );
    const told = isDue && !isTold ? signals.filter((signal) => isRecent(signal) && !signal.isNoted).slice(-2) : [];
    untold = told.map((signal) => signal.evidence);
    return {
      ...record,
      signals: signals.map((signal) => (told.includes(signal) ? { ...signal, isNoted: true } : signal)),
    };
  });
  await runtime.note(session, { type: "signal", signal: type, severity, message: `${type} ${severity}: ${evidence}` });
  return untold.length > 0 ? frame("NOTE", noteFor(type, untold, focus)) : undefined;
}
