import type { Host, Project, ProjectOptions } from "../harness/index.js";

/** One thing that a run shows, read from the model's requests or from the disk. */
export interface Observation {
  question: string;
  answer: boolean;
  /** The lines that the answer was read from. */
  evidence?: string[];
}

export interface Stage {
  host: Host;
  hasIdumb: boolean;
  /** A new project, with or without iDumb. */
  project(options?: ProjectOptions): Promise<Project>;
}

/** A situation that is played twice. It passes when every answer is yes with iDumb, and some answer is no without. */
export interface Scene {
  /** The argument that runs it alone. */
  name: string;
  title: string;
  story: string[];
  play(stage: Stage): Promise<Observation[]>;
}

/** Asks whether `text` has `part`, with the lines that do as evidence. */
export function lookFor(question: string, text: string, part: string): Observation {
  const evidence = text.split("\n").filter((line) => line.includes(part));
  return { question, answer: evidence.length > 0, evidence };
}
