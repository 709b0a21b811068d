import { rootOf } from "../../opencode1/project.js";
import type { Choice, Solid, TuiHost } from "../host.js";
import { addInterface } from "../index.js";
import type { TuiApi } from "./types.js";

/** Below the host's "Context" panel, and above its lists. */
const ORDER = 150;
const EVENTS = ["session.created", "session.status", "message.updated", "tui.toast.show"];

/** OpenCode 1's entry into the TUI half. */
export function tui(api: TuiApi, solid: Solid): void {
  addInterface(hostOf(api), solid);
}

function hostOf(api: TuiApi): TuiHost {
  const { state, ui } = api;
  const openSession = (): string | undefined => api.route.current.params?.sessionID;

  return {
    rootOf: () => rootOf(state.path),
    openSession,
    parentOf: (session) => state.session.get(session)?.parentID,
    lastMessageAt: (session) => lastMessageAt(api, session),

    onActivity(listener) {
      const subscriptions = EVENTS.map((type) => api.event.on(type, listener));
      return () => {
        for (const unsubscribe of subscriptions) unsubscribe();
      };
    },

    colourOf: (tone) => api.theme.current[tone],

    addViews({ sidebar, nearPrompt }) {
      api.slots.register({
        order: ORDER,
        slots: {
          sidebar_content: (_, props) => sidebar(() => props.session_id),
          app_bottom: () => nearPrompt(openSession),
        },
      });
    },

    addToPalette(entries) {
      const commands = entries.map(({ id, title, run }) => ({
        namespace: "palette" as const,
        category: "iDumb",
        name: id,
        title,
        run() {
          // The palette stays open unless a command closes it.
          ui.dialog.clear();
          run();
        },
      }));
      api.keymap.registerLayer({ commands });
    },

    toast: (message, variant) => ui.toast({ title: "iDumb", message, variant }),
    choose: (title, options, current) => choose(api, title, options, current),
    confirm: (title, message) =>
      new Promise((onConfirm) => ui.dialog.replace(() => ui.DialogConfirm({ title, message, onConfirm }))),
    alert: (title, message) => ui.dialog.replace(() => ui.DialogAlert?.({ title, message })),

    async runCommand(sessionID, command, text) {
      // The response is an error even on success, since that is how the server half keeps the model out.
      await api.client.session.command({ sessionID, command, arguments: text });
    },
  };
}

function choose<T>({ ui }: TuiApi, title: string, options: Choice<T>[], current: T | undefined): Promise<T> {
  return new Promise((resolve) => {
    const onSelect = ({ value }: Choice<T>): void => {
      ui.dialog.clear();
      resolve(value);
    };

    ui.dialog.replace(() => ui.DialogSelect({ title, options, current, onSelect }));
  });
}

/** The host and iDumb store their own notes as user messages too. Only a typed one has plain text. */
function lastMessageAt({ state }: TuiApi, session: string): number {
  const isTyped = (message: string): boolean => {
    const parts = state.part?.(message) ?? [];
    return parts.some(
      ({ type, synthetic, ignored }) => type === "subtask" || (type === "text" && !synthetic && !ignored),
    );
  };

  const messages = state.session.messages?.(session) ?? [];
  return messages.findLast(({ id, role }) => role === "user" && isTyped(id))?.time.created ?? 0;
}
