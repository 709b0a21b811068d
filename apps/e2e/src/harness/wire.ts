/** The parts of the host's HTTP API that scenarios read. */

export interface HostEvent {
  type: string;
  properties: Record<string, unknown>;
}

export interface Toast {
  title?: string;
  message: string;
  variant: "info" | "success" | "warning" | "error";
}

export interface PermissionRequest {
  id: string;
  sessionID: string;
  permission: string;
  patterns: string[];
  metadata: Record<string, unknown>;
}

export type PermissionAnswer = "once" | "always" | "reject";

export interface Part {
  id: string;
  type: string;
  text?: string;
  synthetic?: boolean;
  ignored?: boolean;
  tool?: string;
  state?: { status: string; input: unknown; output?: string; error?: string; metadata?: Record<string, unknown> };
}

export interface StoredMessage {
  info: { id: string; role: "user" | "assistant"; agent: string; summary?: unknown; error?: { name: string } };
  parts: Part[];
}

export function textOf(message: StoredMessage): string {
  return message.parts.flatMap((part) => (part.type === "text" ? [part.text] : [])).join("\n");
}
