import type { Addition } from "@idumb/core";
import type { Message } from "../conversation.js";

/** What the user typed in one message. */
export type TypedMessage = {
  id: string;
  text: string;
};

/** The compaction that a conversation starts from. */
export interface Compaction {
  /** Tells this summary from every other. */
  id: string;
  /** The message after which the user's words belong. */
  message: string;
  /** What the user typed before it. Without this, iDumb uses the copy that `beforeCompaction` was given. */
  typedBefore?: (() => Promise<TypedMessage[]>) | undefined;
  /** Whether the host itself still sends these words, other than as a message of their own. */
  isStillSent?: ((message: TypedMessage) => boolean) | undefined;
  /** The summary could not be given its checkpoint, so each request carries one. */
  lacksCheckpoint?: boolean;
}

/** A request on its way to the model. */
export interface Request {
  session: string;
  agent: string;
  /** The id of the user message that it answers. */
  asked: string;
  /** The ids of its messages, oldest first. */
  messageIds: readonly string[];
  /** Its messages. They are asked for only while something is pruned. */
  messages(): Message[];
  compaction: Compaction | undefined;
  /** The size of the context, and the size at which the host compacts. Each is 0 while unknown. */
  usedTokens: number;
  usableTokens: number;
}

/** What the adapter is to change in a request. None of it is stored by the host. */
export interface RequestChanges {
  /** Goes at the end of the system prompt. */
  system: string;
  /** The style that wants the host's base prompt left out, if there is one. */
  replacesBasePrompt: string | undefined;
  /** New text for some parts, by their ids. */
  replacements: Map<string, string>;
  /** Text from the user's side, to follow some messages. */
  additions: Addition[];
}
