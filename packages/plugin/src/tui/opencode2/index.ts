import { findRoot } from "@idumb/core";
import { RPC } from "../../shared/rpc.js";
import type { Solid, TuiHost } from "../host.js";
import { addInterface } from "../index.js";
import { revertOnRequest } from "./revert.js";
import { showServerToasts, showToast } from "./toasts.js";
import type { TuiContext } from "./types.js";

const EVENTS = [
  "session.created",
  "session.execution.started",
  "session.step.ended",
  "session.tool.failed",
  "rpc.idumb.toast",
];

/** OpenCode 2's entry into the TUI half. Returns what the host calls when it unloads the plugin. */
export function setupTui(given: object, solid: Solid): () => void {
  const context = given as TuiContext;
  const server = context.client.rpc(RPC);
  const host = hostOf(context);

  const subscriptions = [showServerToasts(context, server, host), revertOnRequest(context, server)];
  addInterface(host, solid);

  return () => {
    for (const unsubscribe of subscriptions) unsubscribe();
  };
}

function hostOf(context: TuiContext): TuiHost {
  const { data, ui } = context;

  return {
    rootOf(session) {
      const ofSession = session ? data.session.get(session)?.location : undefined;
      const { directory } = ofSession ?? context.location ?? data.location.default();
      return findRoot(directory);
    },

    openSession: () => ui.router.current().sessionID,
    parentOf: (session) => data.session.get(session)?.parentID,

    lastMessageAt(session) {
      const messages = data.session.message.list(session);
      return messages.findLast(({ type }) => type === "user")?.time.created ?? 0;
    },

    onActivity(listener) {
      const subscriptions = EVENTS.map((type) => data.on(type, listener));
      return () => {
        for (const unsubscribe of subscriptions) unsubscribe();
      };
    },

    colourOf(tone) {
      const { base, muted, feedback } = context.theme.text;
      return { text: base, textMuted: muted, warning: feedback.warning.base }[tone];
    },

    addViews({ sidebar, nearPrompt }) {
      ui.slot({ append: "sidebar.content", render: (input) => sidebar(() => input.sessionID) });
      ui.slot({ append: "session.composer.top", render: (input) => nearPrompt(() => input.sessionID) });
    },

    addToPalette(entries) {
      const commands = entries.map((entry) => ({ ...entry, group: "iDumb", palette: true as const }));
      context.keymap.layer(() => ({ mode: "global", commands }));
    },

    toast: (message, variant) => showToast(context, message, variant),

    async choose(title, options, current) {
      const value = await ui.dialog.select({ title, options, current });
      return value ?? dismissed();
    },

    async confirm(title, message) {
      const isAgreed = await ui.dialog.confirm({ title, message });
      if (!isAgreed) await dismissed();
    },

    alert: (title, message) => void ui.dialog.alert({ title, message }),
    runCommand: (sessionID, name, text) => context.client.session.command({ sessionID, name, text }),
  };
}

function dismissed(): Promise<never> {
  return new Promise(() => {});
}
