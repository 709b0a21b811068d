import type { Choice, Tone } from "../host.js";

/** The parts of OpenCode 1's TUI API that iDumb uses. */
export interface TuiApi {
  state: {
    path: { directory: string; worktree: string };
    session: {
      get(id: string): { parentID?: string } | undefined;
      messages?(id: string): readonly { id: string; role: string; time: { created: number } }[];
    };
    part?(message: string): readonly { type: string; synthetic?: boolean; ignored?: boolean }[];
  };
  route: { current: { params?: { sessionID?: string } } };
  theme: { current: Record<Tone, unknown> };
  event: { on(type: string, listener: () => void): () => void };
  slots: {
    register(plugin: {
      order: number;
      slots: { sidebar_content(context: unknown, props: { session_id: string }): unknown; app_bottom?(): unknown };
    }): void;
  };
  keymap: {
    registerLayer(layer: {
      commands: { namespace: "palette"; name: string; title: string; category: string; run(): void }[];
    }): void;
  };
  ui: {
    toast(toast: { title: string; message: string; variant: "info" | "success" | "error" }): void;
    dialog: { replace(render: () => unknown): void; clear(): void };
    DialogSelect<T>(props: {
      title: string;
      options: Choice<T>[];
      current: T | undefined;
      onSelect(choice: Choice<T>): void;
    }): unknown;
    DialogConfirm(props: { title: string; message: string; onConfirm(): void }): unknown;
    DialogAlert?(props: { title: string; message: string }): unknown;
  };
  client: { session: { command(input: { sessionID: string; command: string; arguments: string }): Promise<unknown> } };
}
