import { isJsonObject, type JsonObject, marker } from "@idumb/core";
import type { Delegate } from "@idumb/engine";

/** The whole text of the message that carries a command's answer. The answer is its description, which no model gets. */
export const ANSWER_TEXT: string = marker("ANSWER");

/** What iDumb stores with a prompt. The host keeps it with the message, through undo and fork, and never sends it. */
export interface PromptNotes {
  /** Text that follows the prompt in each request. */
  notes?: string[];
  /** The prompt stands for one of iDumb's commands, which hands this to a subagent. */
  delegate?: Delegate;
  /** The prompt is a command that came as text and could not be run. This is why. */
  notRun?: string;
}

export function notesOf(metadata: JsonObject | undefined): PromptNotes {
  return isJsonObject(metadata?.idumb) ? metadata.idumb : {};
}

/** Whether a prompt stands for a command, and so holds no words of the user's. */
export function isCommand(metadata: JsonObject | undefined): boolean {
  const { delegate, notRun } = notesOf(metadata);
  return delegate !== undefined || notRun !== undefined;
}

export function withNotes(metadata: JsonObject | undefined, added: PromptNotes): JsonObject {
  return { ...metadata, idumb: { ...notesOf(metadata), ...added } };
}

/** A call's id is unique only within its message. */
export function partId(message: string, callOrIndex: string | number): string {
  return `${message}/${callOrIndex}`;
}
