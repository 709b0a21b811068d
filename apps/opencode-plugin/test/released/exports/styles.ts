// What @idumb/styles has released. Each line must go on compiling: see ../README.md.

import type { Settings } from "@idumb/core";
import * as now from "@idumb/styles";
import type { Holds, IsCompatible } from "./compatible.js";

export const agentStyle: (declared: unknown, library: now.StyleLibrary) => Style = now.agentStyle;
export const checkCompliance: (
  reply: string,
  style: {
    sections: string[];
    length?: string | undefined;
  },
  turn: {
    usedTools: boolean;
  },
) => Deviation | undefined = now.checkCompliance;
export const reminderFor: (deviation: Deviation, arg2: ReminderContext) => string | undefined = now.reminderFor;
export const StyleLibrary: new (options: {
  root: string;
  home: string;
  onProblem?: (message: string) => void;
}) => {
  list: () => Style[];
  find: (name: string) => Style | undefined;
} = now.StyleLibrary;
export const stylePrompt: (style: Style) => string = now.stylePrompt;

export type Types = [Holds<IsCompatible<Deviation, now.Deviation>>, Holds<IsCompatible<Style, now.Style>>];

interface Deviation {
  isSoft: boolean;
  faults: string[];
}
interface Style {
  name: string;
  description: string;
  source: "project" | "claude-project" | "user" | "claude-user" | "built-in" | "agent";
  path?: string;
  body: string;
  keepCodingInstructions: boolean;
  mode: "global" | "agent";
  compatibility: string[];
  sections: string[];
  length?: string;
  tone?: string;
  maxSentences?: number;
}
interface ReminderContext {
  style: string;
  count: number;
  settings: Pick<Settings["style"], "enforcement" | "reminderFrequency">;
}
