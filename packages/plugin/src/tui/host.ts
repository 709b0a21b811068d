export type Tone = "text" | "textMuted" | "warning";

export interface Choice<T> {
  title: string;
  value: T;
  description?: string;
  footer?: string;
}

export interface PaletteEntry {
  id: string;
  title: string;
  run(): void;
}

/** Makes the element for a place on the screen. `session` is reactive, and gives nothing on the home screen. */
export type View = (session: () => string | undefined) => object;

/** All that the sidebar and the pickers ask of a host's terminal interface. */
export interface TuiHost {
  /** The root of the session's project or, with no session, of the folder that is open. */
  rootOf(session: string | undefined): string;
  openSession(): string | undefined;
  parentOf(session: string): string | undefined;
  /** When the user last sent the session a message, in milliseconds. It is 0 if the host has loaded none. */
  lastMessageAt(session: string): number;
  /** Calls the listener when the project's files may have changed. Returns what stops it. */
  onActivity(listener: () => void): () => void;

  /** The theme's colour, as the host's elements take it. */
  colourOf(tone: Tone): unknown;
  addViews(views: { sidebar: View; nearPrompt: View }): void;
  addToPalette(entries: PaletteEntry[]): void;

  toast(message: string, variant: "info" | "success" | "error"): void;
  /** A dialog that the user dismisses never settles, which ends the picker that waits for it. */
  choose<T>(title: string, options: Choice<T>[], current?: T): Promise<T>;
  /** Settles only if the user agrees. */
  confirm(title: string, message: string): Promise<void>;
  alert(title: string, message: string): void;

  /** Runs a slash command of the server half, which shows its own answer. */
  runCommand(session: string, name: string, text: string): Promise<void>;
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
