/** The parts of OpenCode 2's HTTP API that are read here. */

export interface Location {
  directory: string;
}

export interface WireEvent {
  type: string;
  /** Some events of a session, such as the end of its turn, have none. */
  location?: Location;
  data?: { sessionID?: string };
}

export interface AskedPermission {
  id: string;
  sessionID: string;
  action: string;
  resources: string[];
  metadata?: Record<string, unknown>;
}

export interface MessageRecord {
  id: string;
  type: string;
  time: { created: number };
  text?: string;
  /** An assistant's text and calls. */
  content?: { type: string; text?: string }[];
  /** What the user sees of a synthetic message. */
  description?: string;
  /** A finished compaction's text. */
  summary?: string;
  /** How a turn ended, on the message of type "idle" that closes it. */
  outcome?: "succeeded" | "failed" | "interrupted";
  error?: object;
}

/** A message that waits for the session's next turn. */
export interface InboxItem {
  id: string;
  payload: { text?: string; description?: string };
}

export interface Page<T> {
  data: T[];
  cursor?: { next?: string | null };
}

export function textOf({ text, summary, content = [] }: MessageRecord): string {
  return text ?? summary ?? content.flatMap((part) => (part.type === "text" ? [part.text] : [])).join("\n");
}
