import { server, setup } from "@idumb/plugin";

// The entry loads this file and not the whole package, so that the bundler can drop what nothing uses.
export { server, setup };

export type ServerInput = Parameters<typeof server>[0];
