import type { Group } from "../commands/spec.js";
import type { Message, Part } from "../conversation.js";
import type { Engine } from "../engine.js";
import type { AgentProfile } from "../host.js";
import type { ScratchRepository, Snapshots } from "./files.js";
import type { ModelRequest } from "./model-request.js";
import type { Turn } from "./turn.js";

/** What the parts of the fake host need of a project. Tests get the whole `FakeProject`. */
export interface OpenProject extends ScratchRepository {
  engine: Engine;
  options: { hidesHistory?: boolean; usableTokens?: number };
  agents: Map<string, AgentProfile>;
  snapshots: Snapshots;
  requests: ModelRequest[];
  background: Promise<void>[];
  newSession(parent: string | null): OpenSession;
  sessionOf(id: string): OpenSession;
  groupOf(name: string): Group;
  nextId(prefix: string): string;
}

/** What they need of a session. Tests get the whole `FakeSession`. */
export interface OpenSession {
  project: OpenProject;
  id: string;
  agent: string;
  messages: Message[];
  requests: ModelRequest[];
  turn: Turn | undefined;
  sinceSummary(): Message[];
  topMessage(): string;
  askUser(question: string): void;
  hear(text: string): Promise<void>;
  work(turn: Turn, review?: (answer: string) => Promise<string | undefined>): Promise<void>;
  addMessage(role: Message["role"]): Message;
  addPart(message: Message, kind: "typed" | "text", text: string): Part;
}
