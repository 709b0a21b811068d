import type { Settings, Signal } from "@idumb/core";

type Kind = Signal["type"];
export type Score = {
  action: "continue" | "pause" | "intervene" | "escalate";
  /** Absent when the action is to continue; `value` and `evidence` are then those of the highest score. */
  type?: Kind;
  value: number;
  scores: Record<Kind, number>;
  evidence: string[];
};

/** Gravest first. */
const RESPONSES = [
  { type: "loop", action: "escalate" },
  { type: "overload", action: "intervene" },
  { type: "drift", action: "intervene" },
  { type: "contradiction", action: "pause" },
  { type: "confusion", action: "pause" },
] as const;
const FADE_TURNS = 4;
const MAX_EVIDENCE = 3;

function counted(signals: readonly Signal[], type: Kind, turn: number): Signal[] {
  const span = type === "loop" ? 1 : FADE_TURNS;
  const live = signals
    .filter((signal) => signal.type === type && signal.turn <= turn && turn - signal.turn < span)
    .sort((a, b) => a.turn - b.turn);
  return type === "loop" || type === "overload" ? live.slice(-1) : live;
}

/** A signal loses a quarter of its severity with each turn. Of loops and overloads, only the latest counts. */
export function scoreOf(signals: readonly Signal[], turn: number, thresholds: Settings["thresholds"]): Score {
  const scores = { loop: 0, overload: 0, drift: 0, contradiction: 0, confusion: 0 };
  const rows = RESPONSES.map((response) => {
    const live = counted(signals, response.type, turn);
    const sum = live.reduce((total, signal) => total + signal.severity * (1 - (turn - signal.turn) / FADE_TURNS), 0);
    const value = Math.min(100, Math.round(sum));
    scores[response.type] = value;
    return { ...response, value, evidence: live.slice(-MAX_EVIDENCE).map((signal) => signal.evidence) };
  });
  const gravest = rows.find(({ type, value }) => value >= thresholds[type]);
  if (gravest) return { ...gravest, scores };
  const { value, evidence } = rows.reduce((top, row) => (row.value > top.value ? row : top));
  return { action: "continue", value, scores, evidence };
}
