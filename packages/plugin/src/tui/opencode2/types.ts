import type { RevertEvent, RevertOutcome, ToastEvent } from "../../shared/rpc.js";
import type { Choice } from "../host.js";

interface Location {
  directory: string;
}

interface RpcEvents {
  toast: ToastEvent;
  revert: RevertEvent;
}

/** The server half, as `RPC` defines it. A call reaches the plugin instance of the folder that `location` names. */
export interface ServerHalf {
  claimRevert(input: { request: string }, options: { location: Location }): Promise<{ isClaimed: boolean }>;
  reverted(input: { request: string } & RevertOutcome, options: { location: Location }): Promise<object>;
  events: {
    on<Name extends keyof RpcEvents>(name: Name, listener: (event: { data: RpcEvents[Name] }) => void): () => void;
  };
}

/** The parts of OpenCode 2's TUI API that iDumb uses. */
export interface TuiContext {
  location: Location | undefined;
  theme: { text: { base: unknown; muted: unknown; feedback: { warning: { base: unknown } } } };
  data: {
    on(type: string, listener: () => void): () => void;
    location: { default(): Location };
    session: {
      get(id: string): { parentID?: string; location: Location } | undefined;
      message: { list(session: string): readonly { type: string; time: { created: number } }[] };
    };
  };
  client: {
    rpc(definition: object): ServerHalf;
    message: { list(input: { sessionID: string; order: "asc"; limit: number }): Promise<{ data: { id: string }[] }> };
    session: {
      command(input: { sessionID: string; name: string; text: string }): Promise<void>;
      revert: {
        stage(input: { sessionID: string; messageID: string }): Promise<{ files?: { file: string }[] }>;
        commit(input: { sessionID: string }): Promise<void>;
      };
    };
  };
  keymap: {
    layer(
      factory: () => {
        mode: "global";
        commands: { id: string; title: string; group: string; palette: true; run(): void }[];
      },
    ): void;
  };
  ui: {
    router: { current(): { sessionID?: string } };
    slot(claim: { append: string; render(input: { sessionID: string }): unknown }): void;
    toast: { show(toast: { title: string; message: string; variant: string; duration: number }): void };
    dialog: {
      clear(): void;
      select<T>(dialog: { title: string; options: Choice<T>[]; current: T | undefined }): Promise<T | undefined>;
      confirm(dialog: { title: string; message: string }): Promise<boolean | undefined>;
      alert(dialog: { title: string; message: string }): Promise<void>;
    };
  };
}
