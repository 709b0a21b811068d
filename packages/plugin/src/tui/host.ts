/** The parts of OpenCode's TUI API that iDumb uses. */
export interface TuiApi {
  state: {
    path: { directory: string; worktree: string };
    session: { get(id: string): { parentID?: string } | undefined };
  };
  route: { current: { params?: { sessionID?: string } } };
  theme: { current: Record<Tone, unknown> };
  event: { on(type: string, listener: () => void): () => void };
  slots: {
    register(plugin: {
      order: number;
      slots: { sidebar_content(context: unknown, props: { session_id: string }): unknown };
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
  };
  client: { session: { command(input: { sessionID: string; command: string; arguments: string }): Promise<unknown> } };
}

export type Tone = "text" | "textMuted" | "warning";

export interface Choice<T> {
  title: string;
  value: T;
  description?: string;
  footer?: string;
}

/** The host's own solid-js and @opentui/solid. They are passed in, since only its TUI can resolve them. */
export interface Solid {
  createSignal<T>(value: T, options: { equals(a: T, b: T): boolean }): [() => T, (value: T) => void];
  createEffect(effect: () => void): void;
  onCleanup(cleanup: () => void): void;
  createElement(tag: "box" | "text" | "b"): object;
  setProp(element: object, name: string, value: unknown): void;
  insert(parent: object, content: unknown): void;
}
