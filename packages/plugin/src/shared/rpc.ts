const ANY_OBJECT = { type: "object" };
const METHOD = { input: ANY_OBJECT, output: ANY_OBJECT };

/** How OpenCode 2's server half talks to the TUI half, and to `idumb doctor`. */
export const RPC = {
  id: "idumb",
  methods: { ping: METHOD, claimRevert: METHOD, reverted: METHOD },
  events: { toast: { schema: ANY_OBJECT }, revert: { schema: ANY_OBJECT } },
};

export interface ToastEvent {
  message: string;
  variant: "info" | "warning" | "error";
  /** The project's root. One service can have several projects open, and each TUI shows only its own toasts. */
  root: string;
}

/**
 * Only a client can revert a session, so the server half asks. A TUI calls `claimRevert` with `{request}`, which
 * answers `{isClaimed: true}` to the first alone. That one reverts, and calls `reverted` with `request` and its outcome.
 */
export interface RevertEvent {
  request: string;
  /** To be made in this order. */
  cuts: Cut[];
  /** The folder of the plugin instance that waits for the answer. */
  directory: string;
}

/** Undoes a session's messages from `messageID` on, or all of them, with their changes to files. */
export interface Cut {
  sessionID: string;
  messageID?: string;
  /** The files go back, but the revert is not made final. The session's next cut takes it back first. */
  isStagedOnly?: boolean;
}

/** The files that the host restored, relative to the repository's root, or why it could not revert. */
export type RevertOutcome = { files: string[] } | { error: string };
